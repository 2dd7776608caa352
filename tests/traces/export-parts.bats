# The other files of a recording are part of what its cached tables depend on.
load ../helpers

@test "a change to a part, or to the list of parts, makes the tables again" {
	gen-events trace.etl
	gen-events part.etl
	# exports PARTS: says whether the manifest was written again.
	exports() {
		jq -nc --argjson parts "$1" '{type: "file", kind: "etl", path: "trace.etl", $parts}' | etw-export -q -d out >/dev/null
		cat out/*/*/*/.etwpipe-cache-trace.json >after
		if cmp -s before after; then echo no; else echo yes; fi
		mv after before
	}
	same "$(exports '[]') $(exports '["part.etl"]') $(exports '["part.etl"]')" 'yes yes no'
	touch -t 200001010000 part.etl
	same "$(exports '["part.etl"]') $(exports '[]') $(exports null)" 'yes yes no'
	run -1 etw-export <<<'{"type":"file","kind":"etl","path":"trace.etl","parts":[{}]}'
	has "$output" "each of a file's parts must be a path"
}
