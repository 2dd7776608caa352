# Configs as ETWView's users write them.
load ../helpers
load norm

# total CONFIG TABLE METRIC
total() {
	echo "$1" >cfg.yaml
	wpacsv-norm -c cfg.yaml "$2" | etw-agg | pick total "select(.metric == \"$3\") | .mean"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	table cores.csv 'Processor,Utilization (%)' 0,10.0 1,5.0 2,3.0 3,2.2
	table shares.csv 'CPU,% CPU Usage' 0,2.5 1,1.25 2,0.75 3,0.55
	table processes.csv 'Process,% CPU Usage' 'a (1),4.0' 'b (2),1.05'
}

@test "a metric with a built-in key inherits the rules that it does not set" {
	near "$(total 'blocks: {b: {entity: processor, metrics: {cpu_util: Utilization}}}' cores.csv cpu_util)" 5.05
	near "$(total 'blocks: {b: {metrics: {cpu_util: Utilization}}}' cores.csv cpu_util)" 5.05
	near "$(total 'blocks: {b: {entity: CPU, metrics: {cpu_util: "% CPU Usage"}}}' shares.csv cpu_util)" 5.05
	near "$(total 'blocks: {b: {metrics: {cpu_util: {title: Busy}}}}' cores.csv cpu_util)" 5.05
	near "$(total 'blocks: {b: {entity: processor, metrics: {cpu_util: {combine: sum}}}}' cores.csv cpu_util)" 20.2

	table ui.csv 'Process,Delay Type,Duration (ms)' 'a (1),MsgCheck Delay,300.0' 'a (1),Input Delay,300.0'
	same "$(total 'blocks: {ui_delays: {entity: list, metrics: {ui_delay: Duration (ms)}}}' ui.csv ui_delay)" 300
	same "$(total 'blocks: {b: {metrics: {ui_delay: {only_values: "Input*"}}}}' ui.csv ui_delay)" 300
	same "$(total 'blocks: {b: {metrics: {ui_delay: {only_values: []}}}}' ui.csv ui_delay)" 600

	table memory.csv 'Process,Commit (MB)' 'a (1),10' 'a (1),30' 'PagedPoolWs,99'
	same "$(total 'blocks: {b: {metrics: {commit: Commit}}}' memory.csv commit)" 30
	same "$(total 'blocks: {b: {metrics: {commit: {reduce: mean}}}}' memory.csv commit)" 20
}

@test "merged percentages are a mean, whatever their key" {
	for metric in '"Utilization (%)"' '{aliases: [Utilization], unit: "%"}'; do
		near "$(total "blocks: {b: {entity: processor, merge_entities: true, metrics: {busy: $metric}}}" cores.csv busy)" 5.05
		near "$(total "blocks: {b: {merge_entities: true, metrics: {busy: $metric}}}" cores.csv busy)" 5.05
	done
	near "$(total 'blocks: {b: {entity: CPU, merge_entities: true, metrics: {busy: "% CPU Usage"}}}' shares.csv busy)" 5.05
	echo 'blocks: {b: {entity: processor, merge_entities: true, metrics: {busy: Utilization}}}' >cfg.yaml
	norm -c cfg.yaml cores.csv
	has "$stderr" 'the percentages of busy are added up'
}

@test "the percentages of processes are parts of a whole, and still add up" {
	for key in cpu_util busy; do
		near "$(total "blocks: {b: {entity: list, merge_entities: true, metrics: {$key: '% CPU Usage'}}}" processes.csv $key)" 5.05
		norm -c cfg.yaml processes.csv
		same "$(figures $key)$stderr" 'a/1=4 b/2=1.05'
	done
}

@test "baseline_scenario: None means none, unless the config has such a scenario" {
	baseline() {
		echo "$1" >cfg.yaml
		for scenario in A None; do wpacsv-norm --scenario $scenario --value Utilization cores.csv; done |
			etw-agg -c cfg.yaml | pick total .scenario | sed -n 1p
	}
	same "$(baseline 'baseline_scenario: None')" A
	same "$(baseline '{baseline_scenario: None, scenario_labels: {None: No scanner}}')" None
	echo 'baseline_scenario: None' >cfg.yaml
	for scenario in A B; do table t/$scenario/Run1/cpu.csv 'New Process,CPU Usage (ms)' 'a (1),1.0'; done
	etw-run -q -c cfg.yaml -d out t >/dev/null
	same "$(pick change .baseline <out/_records.ndjson | sort -u)" A
}
