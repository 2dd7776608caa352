data_note: Synthetic data, not measured on any machine
base_dir: export
trace_path: {Boot: traces/Boot, General: traces/General}
rammap: {enabled: true}
