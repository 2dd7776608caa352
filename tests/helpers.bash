# Loaded by every .bats file. Each test runs in an empty folder of its own, with the tools, the
# generators and the pipeline scripts on PATH.
# shellcheck shell=bash disable=SC2154

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${ETW_BUILD:-$ROOT/build}
PATH=$BUILD/bin:$BUILD/tests:$ROOT/pipelines:$ROOT/build/extra/bin:$PATH
export ETW_BIN=$BUILD/bin
unset ETW_CONFIG
bats_require_minimum_version 1.5.0

# A program that fails anywhere in a pipe or a $(...) fails the test. So no pipe may end in a reader
# that leaves early: write `sed -n 1p` for `head -n 1`, and `grep >/dev/null` for `grep -q`.
set -o pipefail
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then shopt -s inherit_errexit; fi

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "needs $program"
	done
}

need_samples() {
	[ -d "${ETW_SAMPLES:-}" ] || skip "needs ETW_SAMPLES"
}

# For tests that the sanitizers would only slow down or disturb.
plain_build_only() {
	[ -z "${ETW_SANITIZED:-}" ] || skip "runs on the plain build"
}

# in_firefox PATTERN NAME...: runs those tests of the files tests/browser/NAME.test.js whose names
# match, all in one Firefox.
in_firefox() {
	need firefox-esr
	TEST_BROWSER=firefox node --test-name-pattern "$1" --test-reporter tap \
		-e 'for (const name of process.argv.slice(2)) require(process.argv[1] + name + ".test.js")' \
		"$ROOT/tests/browser/" "${@:2}" | tee firefox.tap
	grep '^# pass [1-9]' firefox.tap
}

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

# The shell ignores the status of a $(...) among a command's arguments, but a function finds that of
# the last one in $?. The assertions hand it to this check. Where an assertion has two, assign the
# one that runs a tool to a variable first.
succeeded() {
	[ "$1" = 0 ] || fail "a command in the assertion ended with status $1"
}

# same GOT WANTED
same() {
	succeeded $? || return
	[ "$1" = "$2" ] || fail "got:" "$1" "wanted:" "$2"
}

# has TEXT PART
has() {
	succeeded $? || return
	case $1 in *"$2"*) ;; *) fail "not found: $2" "in: $1" ;; esac
}

# lacks TEXT PART: there must be some text, since an empty one lacks everything.
lacks() {
	succeeded $? || return
	case $1 in
	'') fail "no text in which to look for: $2" ;;
	*"$2"*) fail "found: $2" "in: $1" ;;
	esac
}

# near GOT WANTED [TOLERANCE]
near() {
	succeeded $? || return
	jq -en --argjson a "$1" --argjson b "$2" --argjson t "${3:-1e-9}" \
		'($a | type) == "number" and ($a - $b | fabs) <= $t' >/dev/null || fail "$1 is not near $2"
}

# COMMAND | empty: the command must succeed and print nothing but line ends.
empty() {
	local text
	text=$(cat) || return
	[ -z "$text" ] || fail "wanted nothing, got:" "$text"
}

# exits STATUS COMMAND...: for a command that is meant to fail within a pipe or a $(...).
exits() {
	local status=0
	"${@:2}" || status=$?
	[ $status = "$1" ] || fail "$2 ended with status $status, not $1"
}

# pick TYPE FILTER: applies a jq filter to the records of one type on stdin.
pick() {
	jq -rc "select(.type == \"$1\") | $2"
}
