# Prints the first records of $released that no record of $now holds. One record holds another if it
# has all its fields with the same values, at any depth; it may have more. Sentences may be reworded,
# and numbers may differ by as much as C libraries differ in rounding.

def holds($old):
	if type != ($old | type) then false
	elif type == "object" then
		. as $new | all($old | to_entries[]; . as {$key, $value} | $new | has($key) and (.[$key] |
			if ($key | IN("message", "reason")) and ($value | type) == "string" then type == "string"
			else holds($value) end))
	elif type == "array" then
		. as $new | length == ($old | length) and all(range(length); . as $i | $new[$i] | holds($old[$i]))
	elif type == "number" then (. - $old | fabs) <= 1e-12 * ($old | fabs)
	else . == $old end;

# 1e9e0da took counts that agree in two runs for a certainty. The test of those has been corrected.
def without_corrections:
	if .type == "change" and .metric == "starts" and .p == 0 then del(.p, .q, .ci_low, .ci_high, .verdict, .runs_needed)
	else . end;

def key: [.type, .trace_type, .metric, .entity, .kind] | tojson;

($now | group_by(key) | map({key: (.[0] | key), value: .}) | from_entries) as $index |
if $released == [] then "no released records"
else limit(5; $released[] | without_corrections | . as $old | select(any($index[key][]?; holds($old)) | not)) end
