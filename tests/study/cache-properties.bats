# After each of some random edits to a study, a warm cache gives what an empty one gives, and beside
# that only the tables that a model of the rules lets serve. CACHE_SEEDS="FIRST LAST" runs more seeds.
load ../helpers

setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
}

@test "a warm cache and an empty one agree after random edits to a study" {
	read -r first last <<<"${CACHE_SEEDS:-1 6}"
	for ((seed = first; seed <= last; seed++)); do
		mkdir "$BATS_TEST_TMPDIR/$seed"
		(cd "$BATS_TEST_TMPDIR/$seed" && bash "$BATS_TEST_DIRNAME/cache-edits.bash" "$seed" 12) >>tally
		rm -r "${BATS_TEST_TMPDIR:?}/$seed"
	done
	sort tally | uniq -c | tee "${CACHE_TALLY:-/dev/null}"
	for outcome in served 'left out: twin' 'left out: replaced' 'left out: outside'; do
		grep -x "$outcome" tally >/dev/null
	done
}
