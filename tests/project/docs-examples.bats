# The examples of docs/streams.md.
load ../helpers
load ../study/answers

# blocks LANGUAGE [NUMBER]: the page's code blocks of one language, or only one of them.
blocks() {
	awk -v fence="\`\`\`$1" -v only="${2:-0}" '
		/^```/ { inside = $0 == fence && (++n == only || !only); next }
		inside' "$ROOT/docs/streams.md"
}

setup_file() {
	command -v parallel >/dev/null || return 0
	cd "$BATS_FILE_TMPDIR" || return
	gen-study --etl --snapshot-mib 16 .
	blocks sh | HOME=$PWD bash -eo pipefail
}

setup() {
	need parallel
	cd "$BATS_FILE_TMPDIR" || return
}

@test "streams joined by cat and by etw-fleet have the model's figures" {
	match_answers <(grep ^General answers.tsv) <joined.ndjson
	match_answers answers.tsv <study.ndjson
}

@test "each DuckDB query gives the table below it" {
	need duckdb
	same "$(grep -c '^```sql' "$ROOT/docs/streams.md")" 3
	for n in 1 2 3; do
		same "$(blocks sql $n | duckdb -csv -init /dev/null 2>/dev/null)" "$(blocks csv $n)"
	done
}

@test "the page's figures for dwm.exe are the model's" {
	same "$(blocks csv 2 | tail -n +2)" "$(awk -F '\t' '$1 == "General" && $4 == "cpu_time" &&
		$5 == "dwm.exe" { printf "%s,%s,%d.0\n", $2, $3, $6 + 0.5 }' answers.tsv)"
}
