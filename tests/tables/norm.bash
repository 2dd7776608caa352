# Shared by the tests of wpacsv-norm.
# shellcheck shell=bash disable=SC2154

# table FILE LINE...
table() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
}

# norm ARGUMENT...: runs wpacsv-norm, which must succeed.
norm() {
	run --separate-stderr wpacsv-norm "$@"
	[ "$status" = 0 ] || fail "status $status" "$stderr"
}

# refused TEXT ARGUMENT...: wpacsv-norm must fail with that text, and write no sample.
refused() {
	run -1 --separate-stderr wpacsv-norm "${@:2}"
	has "$stderr" "$1"
	lacks "$output" '"type":"sample"'
}

# figures METRIC: its samples in $output, as "entity/pid=value ...".
figures() {
	jq -rs --arg metric "$1" 'map(select(.type == "sample" and .metric == $metric)
		| "\(.entity)\(if .pid then "/\(.pid)" else "" end)=\(.value)") | join(" ")' <<<"$output"
}

# field TYPE FILTER: pick on $output, on one line.
field() {
	pick "$1" "$2" <<<"$output" | paste -sd ' ' -
}

# file_record PATH [MORE JSON]
file_record() {
	printf '{"type":"file","kind":"csv","path":"%s"%s}\n' "$PWD/$1" "${2:+,$2}"
}
