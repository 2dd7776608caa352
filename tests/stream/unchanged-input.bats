# Configs, records and file names arrive as they were written.
load ../helpers
load records

config_of() {
	etw-agg -c cfg.yaml <<<'{"type":"x"}' | pick study ".config | $1"
}

@test "a Windows path that YAML's escapes would change is refused, with advice" {
	for path in 'D:\Perf\Lab' 'D:\_lab' 'D:\New' 'out\x64' 'D:\xdata' 'out\0927'; do
		for key in base_dir output_dir trace_path; do
			printf '# caf\303\251\r\n%s: "%s"\r\n' $key "$path" >cfg.yaml
			run -2 etw-find -c cfg.yaml
			has "$output" 'cfg.yaml: line 2: '
			has "$output" 'in single quotes'
		done
	done
}

@test "a NUL cuts no name short" {
	printf 'scenarios: {"a\\0b": A}\n' >cfg.yaml
	run -2 etw-find -c cfg.yaml
	has "$output" 'line 1: in double quotes, \0 ends the text'
}

@test "a no-break space after a key is refused, and one in a text is kept" {
	printf 'trace_path:\n  General:\302\240t\n' >cfg.yaml
	run -2 etw-find -c cfg.yaml
	has "$output" 'line 2: a no-break space follows the colon'
	printf 'data_note: Note:\302\240x\n' >cfg.yaml
	same "$(config_of .data_note)" $'Note:\xc2\xa0x'
}

@test "the escapes that programs write in paths, and any in other text, are read" {
	cat >cfg.yaml <<-'END'
		data_note: "a\_b\tc"
		base_dir: "D:\\Perf\\caf\xE9\u30C6\/a\
		  \ b"
		output_dir: 'out\0927'
	END
	same "$(config_of '[.base_dir, .output_dir]')" '["D:/Perf/caféテ/a b","out/0927"]'
	same "$(config_of '.data_note == "a\u00a0b\tc"')" true
}

# The answers are those of PyYAML 6.0.3.
@test "merged keys have PyYAML's order and values" {
	while IFS='|' read -r scenarios wanted; do
		printf '%s\n' 'trace_path: &a {Old: a, Both: a}' 'scenario_labels: &b {Mid: b, Both: b}' \
			"scenarios: $scenarios" >cfg.yaml
		same "$(config_of .scenarios)" "$wanted"
	done <<-'END'
		{New: n, <<: *a}|{"Old":"a","Both":"a","New":"n"}
		{New: n, Both: n, <<: *a}|{"Old":"a","Both":"n","New":"n"}
		{<<: [*a, *b], New: n}|{"Mid":"b","Both":"a","Old":"a","New":"n"}
		{<<: *a, <<: *b}|{"Old":"a","Both":"b","Mid":"b"}
		{"<<": n}|{"<<":"n"}
	END
}

@test "a merged scenario that comes first is the baseline" {
	printf '%s\n' 'scenario_labels: &base {Stock: Stock}' 'scenarios: {<<: *base, New: New}' >cfg.yaml
	same "$({ stats Stock total 1,2 && stats New total 3,4; } | etw-diff -q -c cfg.yaml | pick change .baseline)" Stock
}

@test "a record keeps every digit, in any form and beside any number" {
	numbers='"big":18446744073709551615,"time":133800000000000001,"v":[0.12345678901234568,-7,{"1":"a\"2"}]'
	same "$(etw-agg <<<"{\"type\":\"x\",$numbers}")" "{\"type\":\"x\",$numbers}"
	same "$(etw-agg <<<"{ $numbers, \"type\": \"x\" }")" "{\"type\":\"x\",$numbers}"
	same "$(etw-agg <<<'{"type":"x", "v":0.12345678901234568}')" '{"type":"x","v":0.12345678901234568}'
	run -1 etw-agg <<<'{"type":"x","big":18446744073709551615,"v":01}'
	has "$output" 'not JSON at column 44'
}

@test "folders and files whose names are not UTF-8 are read, and stay apart" {
	mkdir $'lab\xff' 2>/dev/null || skip 'needs a file system that takes such names'
	cd $'lab\xff'
	value=0
	for name in $'Caf\xe8' $'Caf\xe9' $'Caf\xee\xbf\xa9'; do
		mkdir -p "t/$name"
		printf 'Process,CPU Usage (in view) (ms)\na.exe (1),%d\n' $((value += 10)) \
			>"t/$name/"CPU_Usage_Precise$'\xfc'.csv
	done
	etw-run -q -b $'Caf\xe9' t
	same "$(pick change 'select(.entity == "a.exe") | .delta' <etw-out/_records.ndjson | sort -n | xargs)" '-10 10'
	[ -s etw-out/report.html ]
	mkdir traces
	gen-etl known traces/$'\xe9.etl'
	etw-run -q -d $'out\xe9' traces
	[ -s $'out\xe9/report.html' ]
}
