data_note: Synthetic data, not measured on any machine
base_dir: export
output_dir: ../out
trace_path: {General: traces}
trace_metrics: {General: [cpu_time, cpu_util, ui_delay, system_commit, ram_list, ram_use, starts]}
scenarios: {Stock: Before, Tuned: After}
baseline_scenario: Stock
run_names: [Run1, Run2]
global_top_n: 6
hybrid_tiebreaker: value_first
ignore_processes: [idle, "a*", "c*", "f*", "l*", "n*", "p*", "r*", "sh*", "si*", "sm*", "sp*", "t*", "w*"]
rammap: {enabled: true, hidden_lists: [Zeroed]}
blocks:
  mine:
    csv_filename_aliases: [Process_Starts]
    match_name_only: true
    entity: Process
    chart_type: bar_summary
    metrics:
      starts: {count_rows: true, title: Programs started}
