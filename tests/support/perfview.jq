# Compares etw-dump's events, on the input, with $baseline, PerfView's listing of the same trace:
#   EVENT 1,249.834: Provider/Task/Opcode PID=4; ...; DataLen=52; Field=value; Other=cut sho...;
# A listed event is paired with ours of that name and time, and the fields that both have are
# compared. Gives the number of equal values, and the others.

def key($name; $ms): "\($name)@\($ms * 1000 | round)";

def listed:
	capture("^EVENT (?<ms>[0-9,.]+): (?<name>.*?) PID=.*?DataLen=[0-9]+; (?<fields>.*)")
	| {key: key(.name; .ms | gsub(","; "") | tonumber),
	   fields: [.fields | scan("(\\w+)=(.*?); ") | {key: .[0], value: .[1]}] | from_entries};

def bare: ascii_downcase | sub("^0x0*(?<digit>.)"; "0x\(.digit)") | gsub("[,\\s]"; "");

def same($ours):
	bare as $theirs
	| if ($ours | type) == "number" and ($theirs | test("^-?[0-9.]+$")) then
		($theirs | tonumber) - $ours | fabs | . < 0.001 or . == 4294967296
	elif $theirs | endswith("...") then $ours | tostring | bare | startswith($theirs[:-3])
	else $theirs == ($ours | tostring | bare) end;

(reduce ($baseline | split("\n")[] | listed) as $event ({}; .[$event.key] += [$event.fields])) as $listed
| [inputs | select(.type == "event") | {key: key("\(.provider)/\(.name)"; .time_ms), fields}
	| select($listed[.key])]
| [group_by(.key)[] | . as $ours | $listed[.[0].key][] | to_entries[] | . as $theirs
	| [$ours[].fields[$theirs.key] | values] | select(length > 0)
	| {event: $ours[0].key, field: $theirs.key, theirs: $theirs.value, ours: .[0],
	   equal: any(. as $value | $theirs.value | same($value))}]
| {equal: map(select(.equal)) | length, different: map(select(.equal | not))}
