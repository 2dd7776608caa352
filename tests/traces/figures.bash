# Shared by the tests that hold the native engine's figures to sums done by hand.
# shellcheck shell=bash

# values METRIC TRACE [OPTION...]: its `entity=value` pairs, without zeros.
values() {
	etw-export -q --engine native -d "tables-$RANDOM" "${@:2}" | wpacsv-norm -q --metric "$1" | jq -rs '
		map(select(.type == "sample" and .value != 0)) | group_by(.entity) |
		map("\(.[0].entity // "all")=\(map(.value) | add)") | join(" ")'
}

# of_run FILTER TRACE [OPTION...]
of_run() {
	etw-dump -q --format json "${@:2}" | pick run "$1"
}

# warned TOOL ARGUMENT...: its warnings, without the names of the tool and the trace.
warned() {
	"$@" 2>&1 >/dev/null | sed -n 's/^[^ ]* warning: [^ ]*: //p'
}

# Lines for gen-script.

# sampled FROM COUNT TID [ADDRESS]: one sample each ms
sampled() {
	echo "$1 kernel 0x0F2E v=2 count=$2 every=1 ptr:${4:-0x401000} u32:$3 u16:1 u16:0"
}

# walked AT PID TID ADDRESS...: the stack of the event at that time
walked() {
	echo "$1 kernel 0x1820 v=2 ms:$1 u32:$2 u32:$3$(printf ' ptr:%s' "${@:4}")"
}

# switched AT CPU OLD_TID NEW_TID [OLD_STATE]
switched() {
	echo "$1 kernel 0x0524 v=2 cpu=$2 u32:$4 u32:$3 u32:0 u16:0 u8:${5:-5} u8:0 u64:0"
}

# received FROM PID BYTES [KEY=VALUE...]: by Kernel-Network
received() {
	echo "$1 Kernel-Network 11 ${*:4} u32:$2 u32:$3 ip4:10.0.0.1 ip4:10.0.0.2 port:80 port:5000 u32:0 u64:0"
}

# collected AT NUMBER [KEY=VALUE...]: the start of a collection
collected() {
	echo "$1 DotNETRuntime 1 v=1 ${*:3} u32:$2 u32:0 u32:0 u32:0 u16:0"
}
