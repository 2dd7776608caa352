# One trace on several threads. `make races` runs this file under ThreadSanitizer.
load ../helpers

# results THREADS TRACE: the records, messages, status and tables of its export.
results() {
	rm -rf tables
	ETW_THREADS=$1 etw-export --engine native -d tables "$2" 2>&1 || echo "status $?"
	[ ! -d tables ] || cat tables/*.csv tables/Timeline.ndjson
}

# alike TRACE: leaves what one thread makes of it in the file "alone".
alike() {
	results 1 "$1" >alone
	[ -n "${ETW_SANITIZED:-}" ] || results 2 "$1" | cmp - alone
	results 5 "$1" | cmp - alone
}

# overwrite FILE OFFSET LENGTH
overwrite() {
	head -c "$3" /dev/zero | tr '\0' x | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

@test "any number of threads gives the same bytes, and the CPU time that the generator wrote" {
	for compression in none xpress; do
		wanted=$(gen-etl --megabytes 3 --compress $compression busy t.etl)
		alike t.etl
		same "$(awk -F, '/^synthetic/ { sum += $4 } END { printf "%.2f\n", sum }' tables/*Precise*)" "$wanted"
	done
}

@test "large buffers, which are read in parts, give the tables that small ones give" {
	plain_build_only
	for size in 65536 1048576; do
		gen-etl --megabytes 24 --buffer-size $size busy t.etl >/dev/null
		etw-export -q --engine native -d whole$size t.etl >/dev/null
		etw-export -q --engine native --range 0.5 0.7 -d part$size t.etl >/dev/null
	done
	for table in {whole,part}65536/*.csv; do cmp "$table" "${table/65536/1048576}"; done
}

@test "any number of threads reports the same damage" {
	for compression in none xpress; do
		gen-etl --megabytes 3 --compress $compression busy whole.etl >/dev/null
		size=$(wc -c <whole.etl)
		head -c $((size * 7 / 8 + 1001)) whole.etl >t.etl
		overwrite t.etl $((size / 5)) 300
		overwrite t.etl $((size / 2)) 70000
		alike t.etl
		has "$(cat alone)" 'is damaged'
		has "$(cat alone)" 'is cut off'
	done
}

@test "any number of threads gives the same bytes of real traces" {
	need_samples
	alike "$ETW_SAMPLES/etl/GCAnalysisExamples.etl"
	lacks "$(cat alone)" 'status '
	ETW_THREADS=1 etw-dump -q --events "$ETW_SAMPLES/etl/diaghub.kernel.etl" >events
	ETW_THREADS=5 etw-dump -q --events "$ETW_SAMPLES/etl/diaghub.kernel.etl" | cmp - events
}

@test "ETW_THREADS must be a count" {
	for value in many -1 1025; do
		run -2 env ETW_THREADS=$value etw-dump t.etl
		has "$output" "ETW_THREADS is '$value', but must be a number from 0 to 1024"
	done
}

@test "a terminal shows the progress within a long trace" {
	plain_build_only
	script --version 2>/dev/null | grep util-linux >/dev/null || skip "needs util-linux's script"
	shown() { script -qec "$*" /dev/null </dev/null | tr '\r' '\n'; }
	gen-etl --megabytes 60 busy t.etl >/dev/null
	text=$(shown 'etw-export --engine native -d tables t.etl >/dev/null')
	has "$text" 'etw-export: [0/1] scanning 50% of t.etl'
	has "$text" 'etw-export: [0/1] reading events 50% of t.etl'
	has "$(shown 'etw-dump t.etl >/dev/null')" 'etw-dump: scanning 50%'
	lacks "$(shown 'etw-dump t.etl | cat')" scanning
	shown 'etw-export -q --engine native --force -d tables t.etl >/dev/null' | empty
}
