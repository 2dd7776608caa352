# Without a baseline the scenario that is first by name serves, with a warning if that is doubtful.
load ../helpers

# advice ARGUMENT...: the baseline that etw-diff takes for these tables, and the one that it suggests.
advice() {
	local path
	for path; do
		[[ $path != *.csv ]] || printf 'Process,Size (B)\na.exe (1),5\n' >"$path"
	done
	etw-find -q "$@" | wpacsv-norm -q --entity Process --value 'Size (B)' | etw-agg | etw-diff -q >compared
	pick change .baseline <compared | sed -n 1p | tr '\n' ' '
	pick issue 'select(.kind == "doubtful_baseline") | .message' <compared | sed 's/.*, give //'
}

@test "etw-run before.etl after.etl compares with after, and names -b before" {
	gen-study --etl --runs 1 --snapshot-mib 16 study >/dev/null
	cp study/traces/General/Stock/*.etl before.etl
	cp study/traces/General/Tuned/*.etl after.etl
	export ETW_GNUPLOT=none
	run -0 etw-run before.etl after.etl
	has "$output" "warning: General: the baseline is 'after'"
	has "$output" '-b before'
	same "$(pick change .baseline <etw-out/_records.ndjson | sort -u)" after
	etw-diff -b before etw-out/_records.ndjson | pick issue 'select(.kind == "doubtful_baseline")' | empty
	run -0 etw-run -b after before.etl after.etl
	lacks "$output" '-b before'
}

@test "names and the order of the operands can point to another baseline" {
	same "$(advice after.csv before.csv)" 'after -b before'
	same "$(advice old.csv new.csv)" 'new -b old'
	same "$(advice BootAfter.csv BootBefore.csv)" 'BootAfter -b BootBefore'
	same "$(advice base_after.csv base_before.csv)" 'base_after -b base_before'
	same "$(advice a.csv 'the base.csv' c.csv)" 'a -b "the base"'
	same "$(advice win11.csv linux.csv)" 'linux -b win11'
	same "$(advice v2.csv v1.csv)" 'v1 -b v2'
}

@test "a natural or chosen baseline is quiet" {
	same "$(advice base.csv test.csv)" 'base '
	same "$(advice test.csv base.csv)" 'base '
	same "$(advice a.csv bold.csv)" 'a '
	same "$(advice build9.csv build10.csv)" 'build9 '
	same "$(advice build10.csv build9.csv)" 'build9 ' # as a wildcard gives them
	same "$(advice -b after before.csv after.csv)" 'after '
	echo 'scenarios: {after: A, before: B}' >cfg.yaml
	same "$(advice -c cfg.yaml before.csv after.csv)" 'after '
}
