# The commands of the README, docs/machine.md and docs/compare.md, and the output that they show.
load ../helpers

setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
}

# commands PAGE: those of its sh blocks and of its tables.
commands() {
	# shellcheck disable=SC2016
	awk '/^```/ { inside = $0 == "```sh"; next } inside' "$ROOT/$1" && sed -n 's/^|.*| `\(etw-.*\)` |$/\1/p' "$ROOT/$1"
}

one_line() {
	tr -s ' \n' '  '
}

# shows PAGE NUMBER: that console block's command prints what the block shows, however it is wrapped.
shows() {
	local block
	block=$(awk -v only="$2" '/^```/ { inside = $0 == "```console" && ++n == only; next } inside' "$ROOT/$1")
	bash -c "$(sed -n 's/^\$ //p' <<<"$block")${3:+ $3}" >said
	has "$(one_line <said)" "$(sed 1d <<<"$block" | one_line)"
}

# all_work PAGE COUNT
all_work() {
	local command
	commands "$1" >list
	same "$(grep -c . list)" "$2"
	while read -r command; do
		echo "$command"
		bash -c "$command" </dev/null >/dev/null
	done <list
}

@test "the page on one slow machine leads from the hang to its cause" {
	need_samples
	ln -s "$ETW_SAMPLES/etl/slow-ppt.etl" .
	shows README.md 1
	shows docs/machine.md 1
	shows docs/machine.md 2 '--format table'
	all_work docs/machine.md 10
	grep -qi windowscodecs hang.svg
	ls public/report.html
}

@test "the page on a comparison holds for the demo study" {
	gen-study --etl --snapshot-mib 16 .
	rm cfg.yaml
	shows README.md 2
	shows docs/compare.md 1
	rm -r traces/Boot traces/General/*/*.rmp
	all_work docs/compare.md 8
}
