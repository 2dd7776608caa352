# etwpipe's settings, with their defaults. Copy this file to cfg.yaml and change what you need;
# you can delete the rest, since the tools have it built in. etw-config(5) describes every key.
# Relative paths count from the folder of this file, and either slash works.

# Which metrics to chart for each trace type. Without it, every metric that is found.
# trace_metrics:
#   Boot: [boot_phases, cpu_time, disk_service_time]
#   General: [cpu_time, disk_size, ui_delay]
#   RamMap_Hidden: [ModifiedNoWrite, Transition, Zeroed]   # lists left off the memory chart

# Where the traces are: <trace_path>/<scenario>/[<run>/]*.etl
# trace_path:
#   Boot: traces/Boot
#   General: traces/General

# Scenario folders and their labels, in chart order. Without it, every folder that is found.
# scenarios:
#   Stock: Windows as installed
#   Tuned: Tuned
# scenario_labels: {Stock: Windows as installed}   # labels only, when `scenarios` is absent
# baseline_scenario: Stock
# fail_on: [General/cpu_time, "commit:app.exe"]    # gates, as for --fail-on
# threshold: 5                                     # the smallest change that matters, in %
# run_names: [Run1, Run2, Run3]                    # without it, every run that is found
# manifests: [providers/MyApp.man]                 # name the events of your own providers

# Exported tables live in <base_dir>/<trace_type>/<scenario>/<run>/.
# base_dir: traces/export                          # default: export/ beside the trace folders
output_dir: _plots                                 # charts and the report, below base_dir
export_images: false                               # true adds a PNG to each SVG
# data_note: Lab machine 7                         # a line on every chart and on the report

hybrid_tiebreaker: value_first                     # or rank_first, baseline_rank
global_top_n: 25                                   # entities in a chart; 0 for all
ignore_processes: [idle, registry, "?", cmd.exe, reg.exe]
# Marked in the report as the cost of recording.
recorder_processes: [xperf.exe, xbootmgr.exe, wpr.exe, wprui.exe, "perfview*.exe", "rammap*.exe"]
global_transforms: [auto, bytes_to_mib]

# Which columns --discover offers. They never remove a column that a block names.
min_numeric_frac: 0.35
min_usable_rows: 1
identifier_uniqueness_threshold: 0.95

wpa_exporter:
  enabled: true                                    # false: traces are left alone
  # forcepath: C:\Path\To\wpaexporter.exe
  workers: 0                                       # exports at once; 0 for one per processor
  optimize_profile: true                           # export only the columns that are read
  time_limit_s: 3600

rammap:
  enabled: false                                   # without a config, snapshots are always used
  # path: traces/General
  # hidden_lists: [Zeroed]                         # default: RamMap_Hidden

svchost:
  enabled: true
  # profile_path: wpaProfiles/SvchostEng.wpaProfile

# The least that etw-diagnose takes for a finding. etw-diagnose(1) gives the reasons.
diagnose:
  max_findings: 3                                  # of each pattern, in each run
  hang_ms: 200                                     # a window that does not respond
  contention_per_s: 1000                           # one process's waits for locks,
  contention_cpu_ms: 1                             # with at most this CPU time for each,
  contention_s: 1                                  # for this long
  paging_faults_per_s: 50                          # hard faults,
  paging_disk_pct: 5                               # with the disks this busy
  paging_available_pct: 10                         # and less memory than this available,
  paging_s: 2                                      # for this long
  spike_cpu_ms: 100                                # CPU time in each spike that recurs
  growth_mib: 16                                   # a steady climb; more if under ten minutes,
  growth_s: 20                                     # for this long
  lookup_ms: 500                                   # one name lookup
  loss_retransmits: 10                             # TCP retransmits,
  loss_pct: 2                                      # and their share of the segments sent
  driver_ms: 1                                     # DPCs or ISRs that recur
  driver_once_ms: 10                               # a single one
  gc_pause_pct: 10                                 # time paused for .NET collections,
  gc_s: 2                                          # for this long

entity_column_sets:
  list: [Process, New Process, Process Name, New Process Name, Module, Function]
  process: [Process, New Process, Process Name, New Process Name]
  processor: [Processor, CPU]
  driver: [Module, Type]
  phase: [Phase Name, Phase]
  service: [Service, Service Name]

# A block says how to read one kind of table and how to chart it. Yours are tried first, and
# replace a block of the same name or a metric of the same key. Such a metric inherits the rules
# that it does not set, but no unit.
#
# Headlines count and show one main metric for each resource. Of the recorded metrics with the same
# `main_for`, it is the one with the lowest `main_rank` (1 by default), and then the first here.
blocks:
  cpu_by_processor:
    csv_filename_aliases: ["*_Busy_by_Processor"]
    match_name_only: true                          # WPA's own table by CPU includes Idle
    entity: processor
    entity_label: processors
    chart_type: bar_summary
    merge_entities: true
    hybrid_metrics: mean_value
    top_n: 0
    metrics:
      cpu_util:
        aliases: [Utilization (%), "% CPU Usage"]
        shares: ["% CPU Usage"]                    # WPA gives a share of the whole machine
        title: CPU utilisation
        unit: "%"
        main_for: cpu
        main_rank: 2                               # after CPU time
        culprits: false                            # which processor did the work explains nothing
        combine: mean
        missing: skip

  cpu_precise:
    csv_filename_aliases: ["CPU_Usage_(Precise)*"]
    match_headers: [New Process, New Process Name]
    entity: process
    entity_label: processes
    metrics:
      cpu_time:
        aliases: [CPU Usage (in view), CPU Usage]
        title: CPU time
        unit: ms
        main_for: cpu
      context_switches: {aliases: [Count], title: Context switches, unit: count}
      cpu_ready: {aliases: [Ready], title: Time spent waiting for a processor, unit: ms}

  cpu_sampled:
    csv_filename_aliases: ["CPU_Usage_(Sampled)*"]
    match_headers: [Weight (in view), Weight]
    entity: process
    entity_label: processes
    metrics:
      cpu_sampled:
        aliases: [Weight (in view), Weight]
        title: Sampled CPU time
        unit: ms
        main_for: cpu

  cpu_modules:
    csv_filename_aliases: [CPU_Samples_by_Module]
    match_name_only: true
    entity: Sampled Module                         # after its process: "app.exe: ntdll.dll"
    entity_label: modules
    metrics:
      cpu_module:
        aliases: [Exclusive Time]
        title: CPU time by module
        unit: ms
        total: false                               # it would repeat that of cpu_sampled
        expected_in: none

  cpu_functions:
    csv_filename_aliases: [CPU_Samples_by_Function]
    match_name_only: true
    entity: Sampled Function                       # "app.exe: app.exe!main"; needs --stacks
    entity_label: functions
    metrics:
      cpu_function:
        aliases: [Exclusive Time]
        title: CPU time by function
        unit: ms
        total: false
        expected_in: none

  disk_usage:
    csv_filename_aliases: ["Disk_Usage*"]
    match_headers: [Disk Service Time]
    entity: process
    entity_label: processes
    metrics:
      disk_service_time:
        aliases: [Disk Service Time]
        title: Disk service time
        unit: ms
        main_for: disk
      disk_io_time: {aliases: [IO Time], title: Disk I/O time, unit: ms, main_for: disk}
      disk_size: {aliases: [Size], title: Disk bytes read and written, unit: MiB, main_for: disk}

  disk_files:
    csv_filename_aliases: ["Disk_Usage*"]
    match_headers: [Disk Service Time]
    entity: Path Name
    entity_label: files
    metrics:
      disk_size_by_file:
        aliases: [Size]
        title: Disk bytes by file
        unit: MiB
        main_for: disk
        recorder: ["*.etl"]                        # the trace being written

  disk_totals:
    csv_filename_aliases: [Bytes_by_Disk]
    match_name_only: true
    entity: Disk
    entity_label: disks
    metrics:
      disk_size_by_disk:
        aliases: [Size]
        title: Disk bytes by disk
        unit: MiB
        expected_in: none
        main_for: disk
        culprits: false

  file_reads:
    csv_filename_aliases: [File_Reads_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      file_read: {aliases: [Read], title: File bytes read, unit: MiB, expected_in: none}

  file_writes:
    csv_filename_aliases: [File_Writes_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      file_written: {aliases: [Written], title: File bytes written, unit: MiB, expected_in: none}

  file_operations:
    csv_filename_aliases: [File_Operations_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      file_ops: {aliases: [Operations], title: File operations, unit: count, expected_in: none}

  registry_operations:
    csv_filename_aliases: [Registry_Operations_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      registry_ops: {aliases: [Operations], title: Registry operations, unit: count, expected_in: none}

  hard_faults:
    csv_filename_aliases: ["Hard_Faults*"]
    match_name_only: true                          # its headers are those of many tables
    entity: process
    entity_label: processes
    metrics:
      hard_faults: {aliases: [Count], count_rows: true, title: Hard faults, unit: count}

  dpc_isr:
    csv_filename_aliases: ["DPC_ISR*"]
    match_headers: [Duration (Fragmented)]
    entity: driver
    entity_label: drivers
    metrics:
      dpc_isr_time:
        aliases: [Duration (Fragmented)]
        title: DPC and ISR time
        unit: ms
        recorder: [hal.dll]                        # mostly the sampling interrupt

  dpc_isr_longest:
    csv_filename_aliases: [Longest_DPC_ISR_by_Module]
    match_name_only: true
    entity: driver
    entity_label: drivers
    metrics:
      dpc_isr_max:
        aliases: [Longest]
        title: Longest DPC or ISR
        unit: ms
        reduce: max
        combine: max
        total: false

  ui_delays:
    csv_filename_aliases: ["UI_Delays*"]
    match_headers: [Delay Type]
    entity: process
    entity_label: processes
    chart_type: balls_only
    metrics:
      ui_delay:
        aliases: [Duration]
        title: UI delays
        unit: ms
        main_for: responsiveness
        only_column: Delay Type                    # a hang is logged twice
        only_values: ["M*Check*Delay"]

  boot_phases:
    csv_filename_aliases: ["Boot_Phases*"]
    match_headers: [Phase Name]
    entity: phase
    entity_label: phases
    chart_type: bar_summary
    hybrid_metrics: mean_value
    metrics:
      boot_phases:
        aliases: [Duration]
        title: Boot phases
        unit: ms
        total_title: Boot time
        main_for: startup
        missing: skip
        total: complete                            # a run that lacks a phase has no total
        order: [Pre Session Init, Session Init, Winlogon Init, Explorer Init, Post Boot]

  services:
    csv_filename_aliases: ["Services*"]
    match_headers: [Service Init Time]
    entity: service
    entity_label: services
    chart_type: balls_only
    metrics:
      service_start:
        aliases: [Service Init Time]
        title: Service start time
        unit: ms
        missing: skip
        total: false                               # services start side by side
        expected_in: Boot

  energy:
    csv_filename_aliases: ["Energy_Estimation_Engine*"]
    match_headers: [TotalEnergy]
    entity: App Name
    entity_label: applications
    metrics:
      energy:
        aliases: [TotalEnergy]
        title: Estimated energy
        unit: mJ
        main_for: power
        exclude: ["EMI_*"]                         # hardware meters, which overlap the rest
        expected_in: Battery

  battery:
    csv_filename_aliases: [Battery_Mean_Drain]
    match_name_only: true
    entity: none
    metrics:
      battery_drain:
        aliases: [Drain (mW)]
        title: Battery drain
        unit: mW
        main_for: power
        reduce: mean
        combine: mean
        expected_in: Battery

  virtual_memory:
    csv_filename_aliases: ["Virtual_Memory_Snapshots*"]
    match_headers: [Working Set]
    entity: process
    entity_label: processes
    metrics:
      working_set:
        aliases: [Working Set]
        title: Peak working set
        unit: MiB
        reduce: max
        time_column: [Time, Snap Time]             # for the largest sum at one moment
        total: false                               # shared pages would count many times
        exclude: ["PagedPoolWs*", "SystemCacheWs*", "SystemPteWs*"]
      commit:
        aliases: [Commit, Commit Size]
        title: Peak commit
        unit: MiB
        main_for: memory
        reduce: max
        time_column: [Time, Snap Time]
        exclude: ["PagedPoolWs*", "SystemCacheWs*", "SystemPteWs*"]

  system_memory:
    csv_filename_aliases: [System_Memory]
    match_headers: [System Commit]
    entity: none
    metrics:
      system_commit:
        aliases: [System Commit]
        title: Peak system commit
        unit: MiB
        reduce: max
        combine: max
        main_for: memory
      paged_pool: {aliases: [Paged Pool], title: Peak paged pool, unit: MiB, reduce: max, combine: max}
      nonpaged_pool: {aliases: [Nonpaged Pool], title: Peak nonpaged pool, unit: MiB, reduce: max, combine: max}

  swaps:
    csv_filename_aliases: [Swaps_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      swap_out: {aliases: [Swapped Out], title: Memory swapped out, unit: MiB, expected_in: none}

  network:
    csv_filename_aliases: [Network_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      net_sent:
        aliases: [Sent]
        title: Network bytes sent
        unit: MiB
        main_for: network
        main_rank: 2                               # after the bytes received
      net_received:
        aliases: [Received]
        title: Network bytes received
        unit: MiB
        main_for: network

  tcp_retransmits:
    csv_filename_aliases: [TCP_Retransmits_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      tcp_retransmits: {aliases: [Retransmits], title: TCP retransmits, unit: count, expected_in: none}

  tcp_failures:
    csv_filename_aliases: [TCP_Failures_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      tcp_failures: {aliases: [Failures], title: Failed TCP connections, unit: count, expected_in: none}

  dns:
    csv_filename_aliases: [DNS_Lookups_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      dns_time: {aliases: [Lookup Time], title: Time in name lookups, unit: ms, expected_in: none}

  process_starts:
    csv_filename_aliases: [Process_Starts]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      process_starts: {aliases: [Starts], title: Process starts, unit: count}

  dotnet_gc:
    csv_filename_aliases: [DotNET_GC_by_Process]
    match_headers: [GC Count]
    entity: process
    entity_label: processes
    metrics:
      gc_count: {aliases: [GC Count], title: .NET garbage collections, unit: count}
      gc_pause:
        aliases: [GC Pause]
        title: .NET garbage collection pauses
        unit: ms
        main_for: responsiveness

  dotnet_generations:
    csv_filename_aliases: [DotNET_Collections_by_Generation]
    match_name_only: true
    entity: Generation of Process
    entity_label: generations
    metrics:
      gc_by_generation:
        aliases: [Collections]
        title: .NET garbage collections by generation
        unit: count
        total: false                               # it is gc_count's
        expected_in: none

  dotnet_longest_pause:
    csv_filename_aliases: [DotNET_Longest_Pause_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      gc_pause_max:
        aliases: [Longest Pause]
        title: Longest .NET pause
        unit: ms
        reduce: max
        combine: max
        total: false
        expected_in: none

  dotnet_heap:
    csv_filename_aliases: [DotNET_Largest_Heap_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      gc_heap:
        aliases: [Largest Heap]
        title: Peak .NET heap
        unit: MiB
        reduce: max
        combine: max
        total: false
        expected_in: none

  dotnet_allocations:
    csv_filename_aliases: [DotNET_Allocations_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      alloc_size:
        aliases: [Allocated]
        title: .NET allocations
        unit: MiB
        expected_in: none
        main_for: own

  dotnet_types:
    csv_filename_aliases: [DotNET_Allocations_by_Type]
    match_name_only: true
    entity: Type of Process
    entity_label: types
    metrics:
      alloc_by_type:
        aliases: [Allocated]
        title: .NET allocations by type
        unit: MiB
        total: false                               # it is alloc_size's
        expected_in: none

  dotnet_jit:
    csv_filename_aliases: [DotNET_JIT_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      jit_time: {aliases: [JIT Time], title: .NET JIT compilation time, unit: ms, expected_in: none}

  dotnet_locks:
    csv_filename_aliases: [DotNET_Lock_Waits_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      lock_wait: {aliases: [Lock Wait], title: .NET lock waits, unit: ms, expected_in: none}

  dotnet_exceptions:
    csv_filename_aliases: [DotNET_Exceptions_by_Process]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      exceptions: {aliases: [Exceptions], title: .NET exceptions, unit: count, expected_in: none}

  event_counts:
    csv_filename_aliases: [Events_by_Name]
    match_name_only: true
    entity: Event
    entity_label: events
    metrics:
      event_rate: {aliases: [Count], title: Events, unit: count, better: neither, on_request: true}

  rammap_systemlist:
    csv_filename_aliases: ["*_rammap_systemlist"]
    match_name_only: true
    entity: List
    entity_label: lists
    chart_type: bar_summary
    stacked: true
    top_n: 0
    metrics:
      ram_list:
        aliases: [Size]
        title: Memory in use
        unit: MiB
        main_for: memory
        culprits: false                            # a page list is a state, not a consumer
        order: [Active, Modified, ModifiedNoWrite, Transition, Standby, Free, Zeroed, Bad]
        total_without: [Standby, Free, Zeroed, Bad]
        neutral: [Standby, Free, Zeroed]

  rammap_usecounts:
    csv_filename_aliases: ["*_rammap_usecounts"]
    match_name_only: true
    entity: Usage
    entity_label: uses
    chart_type: bar_summary
    metrics:
      ram_use: {aliases: [Active], title: Active memory by use, unit: MiB, main_for: memory}

  rammap_processes:
    csv_filename_aliases: ["*_rammap_processes"]
    match_name_only: true
    entity: process
    entity_label: processes
    metrics:
      ram_private: {aliases: [Private], title: Private memory in RAM, unit: MiB, main_for: memory}

  heap_types:
    csv_filename_aliases: ["*_heap_types"]
    match_name_only: true
    entity: Type
    entity_label: types
    metrics:
      heap_size:
        aliases: [Size]
        title: .NET heap by type
        unit: MiB
        total_title: .NET heap
        main_for: own
      heap_objects: {aliases: [Objects], title: Objects on the .NET heap, unit: count}
