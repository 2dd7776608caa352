# A name with control characters or direction overrides cannot act on what shows it.
load ../helpers

ODD=$'\e[2J\a\xc2\x9b\xe2\x80\xae\xe2\x81\xa6'

# FILE...: none holds such a character.
is_inert() {
	exits 1 env LC_ALL=C grep -rlE $'[\e\a\r]|\xc2\x9b|\xe2\x80\xae|\xe2\x81\xa6' "$@"
}

# table SCENARIO RUN VALUE
table() {
	mkdir -p "t/$1/Run$2"
	printf '%s\n' "Process,CPU Usage (in view) (ms),x$ODD" "a${ODD}exe.pdf (1),$3,1" \
		'a<U+003C>U+001B> (2),1,1' $'"b\rc (3)",2,1' >"t/$1/Run$2/CPU_Usage_Precise.csv"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	for run in 1 2 3; do
		table Old $run 10$run
		table "New$ODD" $run 20$run
	done
	echo 'a,b' >"t/Old/Run1/unknown$ODD.csv"
}

@test "no table, page, summary or message holds one, and the records keep them" {
	etw-run -b Old t >said 2>&1
	has "$(cat said)" '<U+202E>'
	for format in table csv markdown junit; do
		etw-diff --format $format etw-out/_records.ndjson >"diff.$format" 2>>said
		has "$(cat "diff.$format")" 'U+202E'
	done
	etw-find --format csv t >find.csv 2>>said
	etw-run --discover t >>said 2>&1
	is_inert said diff.* find.csv etw-out/*.csv etw-out/report.html
	has "$(pick stat .entity <etw-out/_records.ndjson)" "a${ODD}exe.pdf"
}

@test "a CSV file is read back as the same entities" {
	etw-run -q -b Old t
	has "$(cat etw-out/_raw_all.csv)" ',a<U+001B>[2J<U+0007><U+009B><U+202E><U+2066>exe.pdf,'
	etw-run -q --validate t
	has "$(cat etw-out/_validate.log)" 'Mismatches: 0'
	is_inert etw-out/_validate.log
	wpacsv-norm t/Old/Run1/CPU_Usage_Precise.csv >first
	{
		echo 'Process,CPU Usage (in view) (ms)'
		etw-agg first | etw-rank --format csv | sed 1d | cut -d, -f5,7
	} >CPU_Usage_Precise.csv
	same "$(wpacsv-norm CPU_Usage_Precise.csv | pick sample .entity | sort)" \
		"$(printf '%s\n' "a${ODD}exe.pdf" 'a<U+001B>' $'b\rc' | sort)"
}
