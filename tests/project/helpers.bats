# The assertions of helpers.bash fail when they should, also if a program dies without a word.
# shellcheck disable=SC2016
load ../helpers

dies() {
	printf %s "${1:-}"
	return 139
}

# refuted CODE: the code fails as a line of a test would.
refuted() {
	run -0 bash -ec 'bats_require_minimum_version() { :; }; . "$1"; eval "$2"; echo begun; (eval "$3") &
		if wait $!; then echo passed; else echo failed; fi' - "$ROOT/tests/helpers.bash" "$(declare -f dies)" "$1"
	same "${lines[0]} ${lines[${#lines[@]} - 1]}" 'begun failed' || fail "not refuted: $1"
}

@test "empty wants status 0 and no output" {
	true | empty
	run -1 refuted 'true | empty'
	refuted 'echo text | empty'
	refuted 'dies | cat | empty'
}

@test "the right output does not make up for a bad status" {
	refuted 'same "$(dies | cat)" ""'
	refuted 'same "$(dies 1 | cat)" 1'
	refuted 'has "$(dies text)" ex'
	refuted 'lacks "$(dies text)" other'
	refuted 'near "$(dies 1)" 1'
}

@test "an empty text does not count as lacking something" {
	lacks text other
	refuted 'lacks "" other'
}

@test "exits wants exactly its status" {
	same "$(exits 139 dies text)" text
	refuted 'exits 1 dies'
	refuted 'exits 1 true'
}
