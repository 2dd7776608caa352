# The default window, and rings. The traces are synthetic unless a test needs the samples.
load ../helpers
load figures

# app.exe runs for 1 s of the first 4. wpr is told to stop then, and takes 5 s of CPU time for it.
stopped_by_wpr() {
	gen-script t.etl <<EOF
process 100 4 app.exe
process 200 4 recorder.exe
mark 500 Wpr_Initiated_Rundown
run 0 101 1000 2000
$(sampled 1000 1000 101)
mark 4000 Wpr_Initiated_Rundown
run 0 201 4000 9000
$(sampled 4001 4999 201)
EOF
}

@test "the window ends where wpr was last told to stop, in every tool, unless --whole is given" {
	stopped_by_wpr
	same "$(values cpu_time t.etl)" 'app.exe=1000'
	same "$(values cpu_time t.etl --whole)" 'app.exe=1000 recorder.exe=5000'
	same "$(of_run '[.duration_s, .start_ms, .end_ms, .window]' t.etl)" '[4,0,4000,null]'
	same "$(of_run '[.duration_s, .window]' t.etl --whole)" '[10,"whole"]'
	same "$(etw-stacks -q --no-symbols t.etl)" 'app.exe (100);0x401000 1000'
	has "$(etw-stacks -q --no-symbols --whole t.etl)" 'recorder.exe (200);0x401000 4999'
	same "$(etw-dump -q --events --name PerfInfo/Sample t.etl | pick event .name | grep -c .)" 5999
	run -2 etw-export --whole --range 0 1 t.etl
	has "$output" 'give --whole or --range, not both'
}

@test "wpaexporter is given the default window for its tables, and the whole file for the services" {
	stopped_by_wpr
	echo "wpa_exporter: {forcepath: '$BUILD/tests/gen-wpaexporter'}" >cfg.yaml
	STANDIN_LOG=$PWD/starts etw-export -q -c cfg.yaml -d out t.etl >records
	has "$(sed -n 1p starts)" '|-range|0|4000000000'
	lacks "$(sed -n '$p' starts)" -range
	same "$(pick run .duration_s <records)" 4
	STANDIN_LOG=$PWD/whole etw-export -q -c cfg.yaml -d out --whole t.etl >records
	lacks "$(cat whole)" -range
}

@test "without wpr's mark it ends with the kernel's rundown or the last measured event" {
	gen-script t.etl <<<"seconds 4
process 100 4 app.exe
$(sampled 0 4000 101)
6900 DotNETRuntimeRundown 146 count=2 every=100"
	same "$(of_run .duration_s t.etl)" 4
	same "$(etw-dump -q --processes --pid 100 t.etl | pick process .cpu_pct)" 25
	gen-script t.etl <<<"seconds 4
process 100 4 app.exe
$(collected 4500 1)
7000 DotNETRuntimeRundown 146"
	same "$(of_run .duration_s t.etl)" 4.5
	same "$(values gc_count t.etl)" app.exe=1
}

@test "start+ counts from the window's start, with either engine" {
	gen-script t.etl <<<"session seconds=110 bare
$(sampled 100000 3000 101)"
	same "$(of_run '[.start_ms, .end_ms, .window]' t.etl --range start+1 start+1500ms)" '[101000,101500,"range start+1 start+1.5"]'
	echo "wpa_exporter: {forcepath: '$BUILD/tests/gen-wpaexporter'}" >cfg.yaml
	STANDIN_LOG=$PWD/starts etw-export -q -c cfg.yaml -d out --range start+1 start+2 t.etl >records
	has "$(sed -n 1p starts)" '|-range|101000000000|102000000000'
}

@test "real traces: wpr's stopping and PerfView's rundown are no workload" {
	need_samples
	near "$(of_run .duration_s "$ETW_SAMPLES/etl/TraceLoggingTester.etl")" 0.619 0.0005
	near "$(of_run .duration_s "$ETW_SAMPLES/etl/TraceLoggingTester.etl" --whole)" 1.211 0.0005
	near "$(etw-dump -q --processes "$ETW_SAMPLES/etl/net.4.5.x86.etl" | jq -s 'map(.cpu_pct) | add')" 100 4
	near "$(etw-export -q -d tables "$ETW_SAMPLES/etl/net.4.5.x86.etl" | wpacsv-norm -q --metric cpu_sampled |
		etw-agg -q --per-second | pick total .mean)" 1070 10
}

@test "every tool warns of a kernel's ring, unless the window starts after the loss" {
	gen-script t.etl <<<"session ring
process 100 4 app.exe
$(collected 50 1)
$(sampled 8000 1990 101)"
	ring="the kernel's events before 8.000 s were overwritten, so figures miss 80% of the time"
	has "$(warned etw-export -d tables t.etl)" "$ring"
	has "$(warned etw-stacks t.etl)" "$ring"
	has "$(warned etw-dump --processes t.etl)" "$ring"
	has "$(warned etw-dump --events t.etl)" "$ring"
	same "$(of_run '[.overwritten[] | select(. == "cpu_sampled" or . == "gc_count")]' t.etl)" '["cpu_sampled"]'
	warned etw-export -d tables --range 8 10 t.etl | empty
	same "$(of_run .overwritten t.etl --range 8 10)" null
}

@test "a ring shows in any steady kind of event, and in a user-mode session" {
	gen-script faults.etl <<<"session ring
process 100 4 app.exe
$(collected 50 1)
7000 kernel 0x0220 v=2 count=290 every=10 ms:7000 u64:0 ptr:0 ptr:0 u32:101 u32:4096"
	has "$(warned etw-dump faults.etl)" "the kernel's events before 7.000 s were overwritten"
	has "$(of_run .overwritten faults.etl)" hard_faults
	gen-script gc.etl <<<"session ring
process 100 4 app.exe
$(sampled 0 9990 101)
$(collected 6000 1 count=39 every=100)"
	has "$(warned etw-dump gc.etl)" "the user-mode providers' events before 6.000 s were overwritten"
	same "$(of_run '[.overwritten[] | select(. == "cpu_sampled" or . == "gc_count")]' gc.etl)" '["gc_count"]'
	gen-script full.etl <<<"session seconds=20 bare circular=1
$(collected 12000 1 count=12000 every=0.5)"
	has "$(warned etw-dump full.etl)" 'before 12.000 s were overwritten, so figures miss 67% of the time; record to a larger file'
}

@test "a late process, a burst, a plain file and a circular one with room are no ring" {
	quiet() {
		gen-script t.etl
		warned etw-dump t.etl | empty
	}
	quiet <<<"session ring
process 100 4 app.exe 5900 -
$(sampled 0 9990 0)
$(collected 6000 1 count=39 every=100)"
	quiet <<<"session ring
process 100 4 app.exe
$(sampled 0 9990 101)
$(collected 6000 1 count=39 every=1)"
	quiet <<<"process 100 4 app.exe
$(collected 6000 1 count=39 every=100)"
	quiet <<<"session seconds=20 bare circular=100
$(collected 12000 1 count=12000 every=0.5)"
}

@test "folded counts stand for time when the sampling intervals differ" {
	printf 'process 100 app.exe\nsamples 0 100 101 0x1\n' | gen-stacks base.etl
	printf 'process 100 app.exe\ninterval 0 0.25\nsamples 0 400 101 0x1\n' | gen-stacks fine.etl
	run -0 --separate-stderr etw-stacks --no-symbols --format folded --diff base.etl fine.etl
	same "${output##*;}" 'unknown!? 400 400'
	# shellcheck disable=SC2154
	has "$stderr" 'intervals from 0.25 to 1 ms, so each count is in units of 0.25 ms'
	same "$(etw-stacks -q --no-symbols base.etl fine.etl 2>/dev/null)" 'app.exe (100);0x1 800'
}

@test "options of etw-stacks that cannot take effect warn" {
	stopped_by_wpr
	run -0 etw-stacks --top 3 t.etl
	has "$output" '--top has no effect without rows'
	run -0 etw-stacks --sort inclusive --format svg t.etl
	has "$output" '--sort has no effect without rows'
}
