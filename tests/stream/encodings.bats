# Names beyond ASCII: their letter case, and the encodings that they arrive in.
load ../helpers

sample() {
	printf '{"type":"sample","run":"%s","metric":"m","entity":"%s","value":%s}\n' "$@"
}

@test "a name is one entity in any case and script, and different file names stay apart" {
	{
		sample 1 Əlaqə.exe 1 1 ᲐᲑ.exe 10 1 ΟΔΟΣ 100 1 Straße 1000 1 sık 5
		sample 2 əlaqə.exe 3 2 აბ.exe 30 2 οδος 300 2 STRASSE 3000 2 SIK 7
	} | etw-agg >stats
	same "$(pick stat .mean <stats | sort -n | xargs)" "2 2.5 3.5 20 200 500 1500"
}

@test "UTF-8 needs no module of iconv, and the lack of one is an error that the next stage sees" {
	getconf GNU_LIBC_VERSION >/dev/null 2>&1 || skip "needs glibc"
	printf 'module %s// INTERNAL absent 1\n' CP1252 UTF-16LE UTF-16BE >gconv-modules
	printf 'Process,Size (B)\nMüller.exe (1),3\n' >utf8.csv
	iconv -f UTF-8 -t CP1252 utf8.csv >1252.csv
	iconv -f UTF-8 -t UTF-16LE utf8.csv >utf16.csv
	export GCONV_PATH=$PWD
	norm=(wpacsv-norm --entity Process --value 'Size (B)')
	same "$("${norm[@]}" utf8.csv | etw-agg | pick stat .entity)" Müller.exe
	for table in 1252.csv utf16.csv; do
		run -1 --separate-stderr "${norm[@]}" "$table"
		has "$stderr" "cannot load the system's iconv module"
		same "$(pick issue .fatal <<<"$output")" true
		lacks "$output" '"sample"'
	done
}
