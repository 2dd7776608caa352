# How long etw-plot takes on every metric of the synthetic study.
# shellcheck shell=bash source=tests/bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

gen-study --scenarios 3 study
etw-find -q study/export | wpacsv-norm -q | svc-resolve -q | etw-agg -q | etw-rank --keep >records
charts=$(etw-plot -d out records | grep -c '"type":"chart"')
agree 'charts and SVG files' "$charts" "$(find out -name '*.svg' | grep -c .)"

goal "$charts charts as sidecars and SVG" "$(median_seconds 5 'etw-plot -d out records')" s at-most 1
figure "the same with PNG, 2,560 pixels wide" \
	"$(median_seconds 1 'etw-plot -d out --export-images records')" s
