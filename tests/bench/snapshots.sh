# rmp2csv on a synthetic snapshot of a 64 GiB machine, beside md5sum on the same file.
# shellcheck shell=bash source=tests/bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# The counts of pages, processes and files are those of a real snapshot of 842 MB.
pages=16710930
gen-rmp --pages $pages --processes 581 --files 62184 big.rmp >answers

rmp2csv -q big.rmp >/dev/null
agree "private pages" "$(sed -n 's/^processes,//p' answers | sort)" \
	"$(tail -n +2 rammap/big_rammap_processes.csv | cut -d, -f1,10- | sort)"
agree "pages by use" "$(sed -n 's/^usecounts,//p' answers)" \
	"$(tail -n +2 rammap/big_rammap_usecounts.csv | cut -d, -f1,11-)"

times=$(median_seconds 7 'md5sum big.rmp' 'rmp2csv --force big.rmp' 'rmp2csv --table files big.rmp')
read -r md5 convert files <<<"$times"

figure "snapshot of 64 GiB: file size" "$(ratio "$(wc -c <big.rmp)" 1000000)" MB
figure "md5sum" "$md5" s
figure "rmp2csv" "$convert" s
goal "rmp2csv, in times md5sum's time" "$(ratio "$convert" "$md5")" x at-most 0.5
figure "rmp2csv --table files, in times md5sum's time" "$(ratio "$files" "$md5")" x
goal "rmp2csv, memory (32 MB and 6 bytes a page)" "$(peak_mb rmp2csv --force big.rmp)" MB \
	at-most $(((32000000 + 6 * pages) / 1048576))

gen-rmp --pages $((pages / 10)) --processes 58 --files 6218 small.rmp >/dev/null
goal "rmp2csv, time for ten times the pages" "$(time_ratio 7 'rmp2csv --force '{big,small}.rmp)" x at-most 12
