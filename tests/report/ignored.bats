# The summary and the page name what the ignore list took.
load ../helpers

# table RUN ROW...
table() {
	mkdir -p "in/A/$1"
	printf '%s\n' 'New Process,CPU Usage (in view) (ms)' 'Idle (0),9000' 'app.exe (4),100' "${@:2}" >"in/A/$1/CPU_Usage_(Precise).csv"
}

@test "ignored processes are named with their largest figure, and Idle is not" {
	table Run1 'cmd.exe (8),700' 'cmd.exe (12),50' 'Registry (16),2'
	table Run2 'cmd.exe (8),300'
	run -0 etw-run in
	sentence='The ignore list leaves out cmd.exe (CPU time up to 750 ms a run), Registry (CPU time up to 2 ms a run);'
	has "$output" "$sentence"
	lacks "$output" Idle
	has "$(cat etw-out/report.html)" "$sentence"
	has "$(cat etw-out/report.html)" '</b> leaves out cmd.exe (up to 750 ms a run), Registry (up to 2 ms a run).'
	run -0 etw-run --report
	has "$output" "$sentence"
}

@test "Idle alone, or a process that used nothing, is not worth a word" {
	table Run1 'cmd.exe (8),0'
	lacks "$(etw-run in 2>&1)" 'ignore list'
	lacks "$(cat etw-out/report.html)" 'ignore list'
}
