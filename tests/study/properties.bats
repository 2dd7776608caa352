# Seeded properties of the whole pipe, on the synthetic study.
load ../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gen-study --seed 7 --scenarios 3 study >/dev/null
	etw-find -q study/export/General | wpacsv-norm -o samples
	results <samples >wanted
}

results() {
	svc-resolve | etw-agg | etw-diff -b Stock | etw-rank --by abs_delta --keep |
		grep -E '^\{"type":"(stat|total|group|change)"'
}

shuffle() {
	awk -v seed="$1" 'BEGIN { srand(seed) } { print rand() "\t" $0 }' | sort -n | cut -f 2-
}

@test "any order of records gives the same results, byte for byte" {
	[ "$(wc -l <"$BATS_FILE_TMPDIR/wanted")" -gt 1000 ]
	for seed in 1 2 3; do
		shuffle $seed <"$BATS_FILE_TMPDIR/samples" | results | cmp - "$BATS_FILE_TMPDIR/wanted"
	done
}

@test "any split of the files among readers gives the same results" {
	etw-find -q "$BATS_FILE_TMPDIR/study/export/General" >files
	for seed in 1 2; do
		jq -r '"\(.scenario) \(.run)"' files | uniq | shuffle $seed | while read -r scenario run; do
			grep "\"scenario\":\"$scenario\",\"run\":\"$run\"" files | wpacsv-norm --partial
		done | results | cmp - "$BATS_FILE_TMPDIR/wanted"
	done
}

@test "any split of a stream into files gives the same results" {
	split -l 997 "$BATS_FILE_TMPDIR/samples" part.
	svc-resolve part.* | results | cmp - "$BATS_FILE_TMPDIR/wanted"
}

@test "in every run the parts add up to the total, and so do the changes" {
	jq -s 'def close(a; b): (a - b | fabs) <= 1e-9 * (1 + (a | fabs));
		map(select(.metric | IN("cpu_time", "disk_size", "hard_faults", "commit", "ram_private"))) |
		group_by([.metric, .scenario]) | map(
			(map(select(.type == "stat").values) | transpose | map(add)) as $sums |
			(map(select(.type == "total").values)[0]) as $totals |
			(map(select(.type == "change" and (.combined | not)))) as $changes |
			all(range(3); close($sums[.]; $totals[.])) and
			close($changes | map(select(.entity).delta) | add // 0; $changes | map(select(.entity | not).delta)[0] // 0)
		) | [length, all]' -c "$BATS_FILE_TMPDIR/wanted" >result
	same "$(cat result)" '[15,true]'
}
