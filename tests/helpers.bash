# Loaded by every .bats file. Each test runs in an empty folder of its own, with the tools, the
# generators and the pipeline scripts on PATH.
# shellcheck shell=bash disable=SC2154

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${ETW_BUILD:-$ROOT/build}
PATH=$BUILD/bin:$BUILD/tests:$ROOT/pipelines:$ROOT/build/extra/bin:$PATH
export ETW_BIN=$BUILD/bin
unset ETW_CONFIG
bats_require_minimum_version 1.5.0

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

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

# same GOT WANTED
same() {
	[ "$1" = "$2" ] || fail "got:" "$1" "wanted:" "$2"
}

# has TEXT PART
has() {
	case $1 in *"$2"*) ;; *) fail "not found: $2" "in: $1" ;; esac
}

# lacks TEXT PART
lacks() {
	case $1 in *"$2"*) fail "found: $2" "in: $1" ;; esac
}

# near GOT WANTED [TOLERANCE]
near() {
	jq -en --argjson a "$1" --argjson b "$2" --argjson t "${3:-1e-9}" \
		'($a | type) == "number" and ($a - $b | fabs) <= $t' >/dev/null || fail "$1 is not near $2"
}

# pick TYPE FILTER: applies a jq filter to the records of one type on stdin.
pick() {
	jq -rc "select(.type == \"$1\") | $2"
}
