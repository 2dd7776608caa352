# Trace-Check: what each table must say of the workload, and how far off it may be.

# Answer is the workload's. Below and Above are in percent of it, and the comments give their reasons.
$KnownAnswers = @(
    # Windows counts ticks of 15.6 ms and leaves out interrupts, which the trace gives to the thread.
    @{ Metric = 'cpu_time'; Answer = 'Cpu'; Unit = 'ms'; Below = 5; Above = 10 }
    # A virtual machine's sampling timer misses beats. Past 10%, a trace's own self_check warns too.
    @{ Metric = 'cpu_sampled'; Answer = 'Cpu'; Unit = 'ms'; Below = 10; Above = 10 }
    # These are exact but for what a virus scanner does on the workload's thread.
    @{ Metric = 'file_written'; Answer = 'Written'; Unit = 'MiB'; Below = 0; Above = 3 }
    @{ Metric = 'file_read'; Answer = 'Read'; Unit = 'MiB'; Below = 0; Above = 3 }
    # The cache writes 64 MiB in pieces of 64 KiB or more, and NTFS its own records.
    @{ Metric = 'file_ops'; Answer = 'FileOperations'; Unit = ''; Below = 0; Above = 10 }
    # NTFS writes its log and the file's record along with each of the 16 writes.
    @{ Metric = 'disk_size'; Answer = 'Written'; Unit = 'MiB'; Below = 0; Above = 10 }
    # Reads that missed the cache would count too.
    @{ Metric = 'disk_size_by_file'; Answer = 'Written'; Unit = 'MiB'; Below = 0; Above = 5; Entity = "*$($CheckFiles.Data)" }
    # The kernel logs the payload at each end of a loopback socket, and the workload holds both ends.
    @{ Metric = 'net_sent'; Answer = 'Network'; Unit = 'MiB'; Below = 1; Above = 1 }
    @{ Metric = 'net_received'; Answer = 'Network'; Unit = 'MiB'; Below = 1; Above = 1 }
    # Opening the key and the sockets takes some more.
    @{ Metric = 'registry_ops'; Answer = 'Registry'; Unit = ''; Below = 0; Above = 2 }
    @{ Metric = 'gc_count'; Answer = 'Collections'; Unit = ''; Below = 0; Above = 0 }
    @{ Metric = 'process_starts'; Answer = 'Starts'; Unit = ''; Below = 0; Above = 0; Entity = 'whoami.exe' }
    # Windows and the workload look at different moments, between which the runtime's heap moves.
    @{ Metric = 'working_set'; Answer = 'WorkingSet'; Unit = 'MiB'; Below = 5; Above = 5 }
    @{ Metric = 'commit'; Answer = 'Commit'; Unit = 'MiB'; Below = 5; Above = 5 }
    # So does every other program. The trace looks for longer, and wpr adds buffers as it needs them.
    @{ Metric = 'system_commit'; Answer = 'SystemCommit'; Unit = 'MiB'; Below = 5; Above = 15; Entity = '*' }
    @{ Metric = 'paged_pool'; Answer = 'PagedPool'; Unit = 'MiB'; Below = 10; Above = 15; Entity = '*' }
    @{ Metric = 'nonpaged_pool'; Answer = 'NonpagedPool'; Unit = 'MiB'; Below = 10; Above = 15; Entity = '*' }
)

# Both engines read the same events, so they may differ only by Within percent, or by Slack for what
# lies across the window's edges. Where it is more than 1%, their methods differ.
$WpaFigures = @(
    @{ Metric = 'cpu_time'; Unit = 'ms'; Within = 1; Slack = 0 }
    @{ Metric = 'context_switches'; Unit = ''; Within = 1; Slack = 5 }
    @{ Metric = 'cpu_ready'; Unit = 'ms'; Within = 5; Slack = 1 }      # waits that began before the trace
    @{ Metric = 'cpu_sampled'; Unit = 'ms'; Within = 10; Slack = 0 }   # WPA weighs a sample by the time since the last
    @{ Metric = 'disk_size'; Unit = 'MiB'; Within = 1; Slack = 0 }
    @{ Metric = 'disk_service_time'; Unit = 'ms'; Within = 1; Slack = 1 }
    @{ Metric = 'working_set'; Unit = 'MiB'; Within = 1; Slack = 0 }
    @{ Metric = 'commit'; Unit = 'MiB'; Within = 1; Slack = 0 }
    @{ Metric = 'hard_faults'; Unit = ''; Within = 1; Slack = 5; Entity = '*' }
    @{ Metric = 'dpc_isr_time'; Unit = 'ms'; Within = 10; Slack = 1; Entity = '*' }  # our DPCs include ISRs that interrupt them
)

$TimerTickMs = 16
$SystemPid = 4

function Invoke-CheckTool([string] $Name, [string[]] $Arguments) {
    $path = Find-Tool $Name
    if (-not $path) { throw "$Name was not found. Keep the folder bin beside trace_scripts, or name it in ETW_BIN." }
    Invoke-Program $path $Arguments
}

# Through a file, which keeps them apart from the messages. A failure is an issue among them.
function Get-CheckRecords([string] $Name, [string] $Path, [string[]] $Arguments) {
    $result = Invoke-CheckTool $Name ('-q', '-o', $Path + $Arguments)
    $records = @(if ([IO.File]::Exists($Path)) { [IO.File]::ReadAllLines($Path) | ForEach-Object { ConvertTo-Table $_ } })
    $records
    if ($result.Status -ne 0 -and -not ($records | Where-Object { $_['severity'] -eq 'error' })) {
        @{ type = 'issue'; severity = 'error'; kind = "status $($result.Status)"; message = $result.Text }
    }
}

# The samples of the tables that a tool makes, with the issues of both.
function Get-CheckSamples([string] $Tool, [string] $Stem, [string[]] $Arguments, [string[]] $Metrics) {
    # The user's own settings stay out of it, and no process is ignored.
    [IO.File]::WriteAllText("$Stem.yaml", "ignore_processes: []`nsvchost: {enabled: false}`nwpa_exporter: {time_limit_s: 600}`n")
    $tables = @(Get-CheckRecords $Tool "$Stem-tables.ndjson" ('-c', "$Stem.yaml", '-d', $Stem + $Arguments))
    if (-not ($tables | Where-Object { $_['kind'] -eq 'csv' })) { return $tables }
    Get-CheckRecords 'wpacsv-norm' "$Stem.ndjson" '-c', "$Stem.yaml", '-i', "$Stem-tables.ndjson", '--partial', '--metric', ($Metrics -join ',')
}

function Get-IssueText([hashtable[]] $Records, [string[]] $Severities) {
    @($Records | Where-Object { $_['severity'] -in $Severities } | ForEach-Object { "$($_['kind']): $(Hide-Names $_['message'])" } |
        Select-Object -Unique) -join ' | '
}

# The sum for the entities that match, or else for one process. It is null if the table is missing.
function Get-Figure([hashtable[]] $Records, [string] $Metric, [string] $Entity, [long] $ProcessId) {
    $sum = $null
    foreach ($record in $Records) {
        if ($record['metric'] -ne $Metric -or $record.type -notin 'sample', 'coverage') { continue }
        $counts = if ($Entity) { "$($record['entity'])" -like $Entity } else { $record['pid'] -eq $ProcessId }
        $sum += if ($counts) { [double] $record['value'] } else { 0.0 }
    }
    $sum
}

function Test-Range([string] $Name, [Nullable[double]] $Measured, [double] $Expected, [double] $Low, [double] $High, [string] $Unit) {
    $invariant = [Globalization.CultureInfo]::InvariantCulture
    $text = [string]::Format($invariant, 'expected {0:0.##}{3} ({1:0.##} to {2:0.##})', $Expected, $Low, $High, " $Unit".TrimEnd())
    if ($null -eq $Measured) { return Format-CheckLine 'FAIL' $Name "$text, not recorded" }
    $verdict = if ($Measured -ge $Low -and $Measured -le $High) { 'pass' } else { 'FAIL' }
    Format-CheckLine $verdict $Name ([string]::Format($invariant, '{0}, measured {1:0.##}', $text, $Measured))
}

function Test-Answer([string] $Name, [Nullable[double]] $Measured, [Nullable[double]] $Answer, [double] $Below, [double] $Above, [string] $Unit) {
    if (-not $Answer) { return Format-CheckLine 'skip' $Name 'the workload has no answer for it on this system' }
    $expected = if ($Unit -eq 'MiB') { $Answer / 1MB } else { $Answer }
    Test-Range $Name $Measured $expected ($expected * (1 - $Below / 100)) ($expected * (1 + $Above / 100)) $Unit
}

# A driver that encrypts or caches the disk may pass writes on from a thread of System. The table is
# then right about who issued them, but we have no answer to hold it against.
function Test-WrittenBySystem([hashtable[]] $Records, [hashtable] $Answers) {
    $issued = @{ $SystemPid = 0.0; [int] $Answers.Pid = 0.0 }
    foreach ($table in $Records | Where-Object { $_.type -eq 'coverage' -and $_.metric -eq 'disk_size' }) {
        foreach ($row in Import-Csv -LiteralPath $table.csv_path -Encoding UTF8) {
            if ($row.'Path Name' -like "*$($CheckFiles.Data)" -and $row.Process -match '\((\d+)\)$') {
                $issued[[int] $Matches[1]] += [double] $row.'Size (B)'
            }
        }
    }
    $issued[$SystemPid] -gt 0 -and $issued[$SystemPid] + $issued[[int] $Answers.Pid] -ge $Answers.Written
}

function Test-KnownAnswers([hashtable[]] $Records, [hashtable] $Answers) {
    foreach ($known in $KnownAnswers) {
        $measured = Get-Figure $Records $known.Metric $known['Entity'] $Answers.Pid
        if ($known.Metric -eq 'disk_size' -and $measured -lt $Answers.Written / 1MB -and (Test-WrittenBySystem $Records $Answers)) {
            Format-CheckLine 'skip' $known.Metric 'System issued the writes, as under some drivers; disk_size_by_file checks their bytes'
        }
        else { Test-Answer $known.Metric $measured $Answers[$known.Answer] $known.Below $known.Above $known.Unit }
    }
}

# Other programs use the machine too, so its tables are held against the sums of those by process.
function Test-MachineTables([hashtable[]] $Records, [hashtable] $Run) {
    $disks = [double] (Get-Figure $Records 'disk_size' '*')
    Test-Range 'disk_size_by_disk' (Get-Figure $Records 'disk_size_by_disk' '*') $disks ($disks * 0.999) ($disks * 1.001) 'MiB'
    # It is a share of the time that has switches, which self_check allows to be 10% short of the window.
    $busy = ((Get-Figure $Records 'cpu_time' '*') - (Get-Figure $Records 'cpu_time' '' 0)) / $Run.duration_s / 10
    Test-Range 'cpu_util' (Get-Figure $Records 'cpu_util' '*') $busy ($busy * 0.99) ($busy / 0.9) '% of a processor'
}

# A timer may fire a tick early, and the thread's own watch also counts its wait for a processor.
function Test-Wait([hashtable] $Answers, [string] $Trace, [string] $Stem) {
    $arguments = '-c', "$Stem.yaml", '--waits', '--top', 1, '--pid', $Answers.Pid, '--tid', $Answers.WaitThread, $Trace
    $wait = Get-CheckRecords 'etw-dump' "$Stem-waits.ndjson" $arguments | Where-Object { $_.type -eq 'wait' }
    if (-not $wait) { $wait = @{ duration_ms = $null; reason = $null } }
    if ($wait.reason -and $wait.reason -ne 'DelayExecution') {
        return Format-CheckLine 'FAIL' 'wait' "expected the reason DelayExecution, found $($wait.reason)"
    }
    Test-Range 'wait' $wait.duration_ms $Answers.Wait ($Answers.Wait - $TimerTickMs) ($Answers.WaitTook + $TimerTickMs) 'ms'
}

function Test-Wpa([hashtable[]] $Native, [hashtable] $Answers, [string] $Trace, [string] $Stem) {
    $records = @(Get-CheckSamples 'etw-export' $Stem '--engine', 'wpa', $Trace $WpaFigures.Metric)
    $errors = Get-IssueText $records 'error'
    if ($errors -like '*wpaexporter is neither on PATH*') { return Format-CheckLine 'skip' 'wpa' 'wpaexporter is not installed' }
    if ($errors) { return Format-CheckLine 'FAIL' 'wpa' $errors }
    foreach ($figure in $WpaFigures) {
        $name = "wpa $($figure.Metric)"
        $theirs = Get-Figure $records $figure.Metric $figure['Entity'] $Answers.Pid
        $ours = Get-Figure $Native $figure.Metric $figure['Entity'] $Answers.Pid
        $margin = [Math]::Max($theirs * $figure.Within / 100.0, [double] $figure.Slack)
        if ($null -ne $theirs) { Test-Range $name $ours $theirs ([Math]::Max(0.0, $theirs - $margin)) ($theirs + $margin) $figure.Unit }
        elseif ($ours) { Format-CheckLine 'FAIL' $name "wpaexporter gave no such figure. $(Get-IssueText $records 'warning')".Trim() }
        else { Format-CheckLine 'skip' $name 'neither engine found any' }
    }
}

function Test-Snapshot([hashtable] $Answers, [string] $Snapshot, [string] $Stem) {
    if ($Answers['SnapshotSkipped']) { return Format-CheckLine 'skip' 'rammap' $Answers.SnapshotSkipped }
    if ($Answers['SnapshotFailed']) { return Format-CheckLine 'FAIL' 'rammap' $Answers.SnapshotFailed }
    $records = @(Get-CheckSamples 'rmp2csv' $Stem $Snapshot 'ram_*')
    $issues = Get-IssueText $records 'warning', 'error'
    if ($issues) { Format-CheckLine 'FAIL' 'rammap' $issues } else { Format-CheckLine 'pass' 'rammap' 'the snapshot agrees with itself' }
    if (Get-IssueText $records 'error') { return }
    # Private pages are what the workload touched and the runtime's heap: less than its working set.
    $touched = $Answers.Touched / 1MB
    Test-Range 'rammap ram_private' (Get-Figure $records 'ram_private' '' $Answers.Pid) $touched $touched ($Answers.SnapshotWorkingSet / 1MB) 'MiB'
    # Every page is on one list, but a virtual machine's memory can grow.
    Test-Answer 'rammap ram_list' (Get-Figure $records 'ram_list' '*') $Answers['Physical'] 2 2 'MiB'
    # RAMMap counts the pool's pages, and Windows what is allocated from it.
    Test-Answer 'rammap ram_use' (Get-Figure $records 'ram_use' 'Nonpaged Pool') $Answers['SnapshotNonpagedPool'] 25 25 'MiB'
}

function Test-CheckFolder([hashtable] $Answers, [string] $Folder, [string] $Scratch) {
    $trace, $stem = (Join-Path $Folder $CheckFiles.Trace), (Join-Path $Scratch 'native')
    $metrics = $KnownAnswers.Metric + $WpaFigures.Metric + 'disk_size_by_disk', 'cpu_util'
    $records = @(Get-CheckSamples 'etw-export' $stem '--engine', 'native', $trace $metrics)
    $run = $records | Where-Object { $_.type -eq 'run' }
    $issues = Get-IssueText $records 'warning', 'error'
    if ($issues) { Format-CheckLine 'FAIL' 'trace' $issues }
    else { Format-CheckLine 'pass' 'trace' "$($run.events) events, none lost, and no warning" }

    if ($run -and ($run['events_lost'] -or $run['buffers_lost'])) {
        Format-CheckLine 'skip' 'tables' 'Windows lost events, so no figure can be right. Try again when the machine is quiet.'
    }
    elseif ($run) {
        Test-KnownAnswers $records $Answers
        Test-MachineTables $records $run
        Test-Wait $Answers $trace $stem
        Test-Wpa $records $Answers $trace (Join-Path $Scratch 'wpa')
    }
    Test-Snapshot $Answers (Join-Path $Folder $CheckFiles.Snapshot) (Join-Path $Scratch 'rammap')
}
