<#
.SYNOPSIS
Turns traces, WPA exports and RAMMap snapshots into charts and one offline report.

.DESCRIPTION
Runs the whole pipe. With no path it uses .\cfg.yaml; several paths are
scenarios. It also takes the flags of etw-run(1), so --fail-on is as good
as -FailOn.

The exit status, in $LASTEXITCODE, is 2 for bad usage, 1 for an error, 3
for a failed gate, else 0.

.EXAMPLE
.\etw-run.ps1 trace.etl

.EXAMPLE
.\etw-run.ps1 traces -Baseline Stock

.EXAMPLE
.\etw-run.ps1 -Config cfg.yaml -FailOn General/cpu_time, Boot/boot_phases
#>
[CmdletBinding(PositionalBinding = $false)]
param(
    # Traces, tables, snapshots, saved runs or folders of them, each perhaps as NAME=PATH. The word -Path may be left out.
    [string[]] $Path,
    # Reads settings from this cfg.yaml.
    [Alias('c')] [string] $Config,
    # The output folder: .\etw-out, or the config's.
    [Alias('d')] [string] $Dir,
    # Reads the charts' style from this style.yaml.
    [string] $Style,
    # The scenario that the others are compared with, or previous, or last:N.
    [Alias('b')] [string] $Baseline,
    # Finds steps and drifts; each scenario is a build.
    [switch] $Trend,
    # The order of the builds: name or time.
    [string] $Order,
    # Keeps the samples in this file, to name as a path later.
    [string] $Save,
    # Lists each table's usable columns, with a block to paste.
    [switch] $Discover,
    # Reads the tables again and compares with _raw_all.csv.
    [switch] $Validate,
    # Rebuilds the report and images from the saved results.
    [switch] $Report,
    # Redoes only the memory results, from RAMMap snapshots.
    [switch] $RamMap,
    # Adds cpu_function and flame graphs, and uses _NT_SYMBOL_PATH.
    [switch] $Stacks,
    # No flame graphs, even for one trace.
    [switch] $NoStacks,
    # Where the PDB files are (--symbols).
    [string] $SymbolPath,
    # Exits with 3 if one of these, each [TRACE_TYPE/]METRIC[:ENTITY], is really worse.
    [string[]] $FailOn,
    # Fails unless a worsening is ruled out.
    [switch] $Strict,
    # The smallest change that matters, in per cent (5).
    [string] $Threshold,
    # The same in the metric's unit (0).
    [string] $MinDelta,
    # Divides summed metrics by each run's length.
    [switch] $PerSecond,
    # What an entity counts as in a run that lacks it: zero or skip.
    [string] $Missing,
    # Keeps this many of the largest entities and adds up the rest; 0 folds nothing.
    [string] $MaxEntities,
    # The keys to rank by.
    [string[]] $By,
    # value_first, rank_first or baseline_rank.
    [string] $Mode,
    # Entities in each chart; 0 for all.
    [Alias('n')] [string] $Top,
    # Writes a PNG beside each chart, and summary.png.
    [switch] $ExportImages,
    # Replaces private names, addresses and folders, so that the results can be shared.
    [switch] $Redact,
    # With -Redact, leaves these as they are.
    [string[]] $Keep,
    # With -Redact, replaces these texts too.
    [string[]] $Also,
    # auto, native or wpa.
    [string] $Engine,
    # Only this part of each trace, in seconds: -TimeRange 10, 70 (--range 10 70).
    [string[]] $TimeRange,
    # Only the part between two marks (--marks).
    [string[]] $BetweenMarks,
    # All of each trace, with the recorder's stopping.
    [switch] $Whole,
    # Names providers' events by these XML manifests (--manifest).
    [string[]] $ProviderManifest,
    # Traces to export at once.
    [Alias('j')] [string] $Workers,
    # Reads traces and snapshots again, cached or not.
    [switch] $Force,
    # Reads only these metrics, such as event_rate (--metric).
    [string[]] $OnlyMetric,
    # Leaves out these runs, such as the first: 1 (--skip-run).
    [string[]] $WithoutRun,
    # Only these processes or services (--entity).
    [string[]] $OnlyEntity,
    # Leaves out these, from the totals too (--exclude).
    [string[]] $WithoutEntity,
    # Counts these as one, each given as GLOB=NAME (--rename).
    [string[]] $GroupEntity,
    # The tables' decimal mark, where they cannot tell.
    [string] $Decimal,
    # The traces that are named are one recording.
    [switch] $Merge,
    # Gives every file this trace type.
    [string] $TraceType,
    # Gives every file this scenario.
    [string] $Scenario,
    # Gives every file this run.
    [string] $Run,
    # The machine that made these runs.
    [string] $Rig,
    # Notes on every run, such as commit=3fa9c (--tag).
    [string[]] $RunTag,
    # Prints only errors.
    [Alias('q')] [switch] $Quiet,
    # Shows this help.
    [Alias('h')] [switch] $Help,
    # Shows the version.
    [switch] $Version,
    # Paths, and flags in the style of etw-run(1).
    [Parameter(ValueFromRemainingArguments, DontShow)] [object[]] $Rest
)

# This follows the bash script etw-run step by step, and a test holds the two to the same calls.
# The stages run one after another through files: every stage's status is seen, no record passes
# through PowerShell's encodings, and a report is only ever replaced by a whole one.
Set-StrictMode -Version 2
$PSNativeCommandUseErrorActionPreference = $false

# Under powershell -File, "--range" would bind to a parameter -Range and lose its second value.
# Hence the other names of the parameters whose flags take two values, or may be repeated.
$Options = @'
Name             Flag            Letter Values For
Config           --config        -c     1      settings
Dir              --dir           -d     1      settings
Style            --style         -      1      settings
Baseline         --baseline      -b     1      find
Merge            --merge         -      0      find
TraceType        --trace-type    -      1      find
Scenario         --scenario      -      1      find
Run              --run           -      1      find
Rig              --rig           -      1      find
RunTag           --tag           -      1      find
Engine           --engine        -      1      export
TimeRange        --range         -      2      export,stacks
BetweenMarks     --marks         -      2      export,stacks
Whole            --whole         -      0      export,stacks
ProviderManifest --manifest      -      1      export
Workers          --workers       -j     1      export
Force            --force         -      0      export,rmp,stacks
OnlyMetric       --metric        -      1      norm
Decimal          --decimal       -      1      norm
Save             --save          -      1      resolve
WithoutRun       --skip-run      -      1      select
OnlyEntity       --entity        -      1      select
WithoutEntity    --exclude       -      1      select
GroupEntity      --rename        -      1      select
PerSecond        --per-second    -      0      agg
Missing          --missing       -      1      agg
MaxEntities      --max-entities  -      1      agg
Order            --order         -      1      trend
FailOn           --fail-on       -      1      gates
Strict           --strict        -      0      diff
Threshold        --threshold     -      1      diff,trend
MinDelta         --min-delta     -      1      diff,trend
By               --by            -      1      rank
Mode             --mode          -      1      rank
Top              --top           -n     1      rank
ExportImages     --export-images -      0      plot
Keep             --keep          -      1      redact
Also             --also          -      1      redact
SymbolPath       --symbols       -      1      stacks,code
Discover         --discover      -      0      mode
Validate         --validate      -      0      mode
Report           --report        -      0      mode
RamMap           --rammap        -      0      mode
Trend            --trend         -      0      script
Stacks           --stacks        -      0      script
NoStacks         --no-stacks     -      0      script
Redact           --redact        -      0      script
Quiet            --quiet         -q     0      script
Help             --help          -h     0      script
Version          --version       -      0      script
'@ -replace ' - ', ' "" ' -replace ' +', ' ' | ConvertFrom-Csv -Delimiter ' '

$Given = @{ paths = @(); flags = @() }  # and the words for each of the groups in the column For
foreach ($group in $Options.For -split ',') { $Given[$group] = @() }
$State = @{ Status = 0; Bin = ''; Work = ''; Records = ''; Laps = @(); LastLap = 0.0 }
$Clock = [Diagnostics.Stopwatch]::StartNew()

function Stop-Run([int] $Status, [string] $Message) {
    [Console]::Error.WriteLine("etw-run: error: $Message")
    exit $Status
}

function Stop-Usage([string] $Message) {
    Stop-Run 2 "$Message; see 'etw-run --help'"
}

function Write-Notice([string] $Message) {
    if ($Given.script -notcontains '--quiet') { [Console]::Error.WriteLine($Message) }
}

# The folder of the tools, or nothing for PATH.
function Find-Tools {
    foreach ($folder in $env:ETW_BIN, $PSScriptRoot, (Join-Path $PSScriptRoot '../build/bin')) {
        foreach ($name in 'etw-find.exe', 'etw-find') {
            if ($folder -and (Test-Path -LiteralPath (Join-Path $folder $name))) { return Convert-Path -LiteralPath $folder }
        }
    }
    if (Get-Command etw-find -CommandType Application -ErrorAction Ignore) { return '' }
    Stop-Run 1 'the tools are not built; run make, or name their folder in ETW_BIN'
}

function Add-Option([object] $Option, [string[]] $Values = @()) {
    # Before 7.3, PowerShell would drop an empty argument.
    if ($Values.Count -ne $Option.Values -or $Values -contains '') {
        Stop-Usage "$($Option.Flag) needs $(if ($Option.Values -eq 2) { 'two values' } else { 'a value' })"
    }
    $Given.flags += $Option.Flag
    foreach ($group in $Option.For -split ',') { $Given[$group] += @($Option.Flag) + $Values }
}

function Add-Parameter([object] $Option, [object] $Value) {
    if ($Value -is [switch]) { if ($Value) { Add-Option $Option } }
    elseif ($Value -is [string] -or $Option.Name -eq 'By') { Add-Option $Option ($Value -join ',') }
    else {
        # Through etw-run.cmd a list arrives as one string. "svchost (A, B)" is one item.
        $items = $Value -split ',(?![^(]*\))'
        if ($Option.Values -eq 2) { Add-Option $Option $items } else { $items | ForEach-Object { Add-Option $Option $_ } }
    }
}

function Add-Words([object[]] $Arguments) {
    # PowerShell makes a list of a,b.
    $words = [Collections.Queue] @($Arguments | ForEach-Object { [string[]] $_ -join ',' })
    while ($words.Count) {
        $word = $words.Dequeue()
        if ($word -eq '--') { $Given.paths += $words.ToArray(); break }
        if (-not $word.StartsWith('-')) { $Given.paths += $word; continue }
        # Under pwsh -File, --dir=C:\out arrives in two pieces, without the colon.
        if ($words.Count -and "${word}:$($words.Peek())" -cin [Environment]::GetCommandLineArgs()) {
            $word += ':' + $words.Dequeue()
        }
        $flag, $values = $word -split '=', 2
        $option = $Options | Where-Object { $flag -cin $_.Flag, $_.Letter }
        if (-not $option) { Stop-Usage "unknown option $flag" }
        $values = @($values | Where-Object { $null -ne $_ })
        while ($values.Count -lt $option.Values -and $words.Count) { $values += $words.Dequeue() }
        Add-Option $option $values
    }
}

function Get-RunMode {
    if ($Given.mode.Count -gt 1) { Stop-Usage "$($Given.mode[0]) and $($Given.mode[1]) exclude each other" }
    if ($Given.mode.Count) { $Given.mode[0].TrimStart('-') } else { 'full' }
}

function Select-Settings([string] $RunMode) {
    $comparing = $Given.gates + $Given.diff
    if ($RunMode -in 'discover', 'validate', 'report' -and $comparing.Count) {
        Stop-Usage "--$RunMode compares nothing, so it takes no $($comparing[0])"
    }
    if ($Given.paths.Count -or $Given.settings -contains '--config' -or $env:ETW_CONFIG) { return }
    if (Test-Path -LiteralPath cfg.yaml -PathType Leaf) { $Given.settings += '--config', 'cfg.yaml' }
    elseif ($RunMode -ne 'report' -or ($Given.settings -notcontains '--dir' -and -not (Test-Path -LiteralPath etw-out))) {
        Stop-Usage 'name a trace or a folder, or put a cfg.yaml here'
    }
}

function Test-HistoryOptions([string] $RunMode) {
    if ('--strict' -in $Given.flags -and '--trend' -in $Given.flags -and '--baseline' -notin $Given.flags) {
        Stop-Usage '--strict judges a comparison, so with --trend it needs --baseline'
    }
    if ($RunMode -ne 'full' -or '--redact' -notin $Given.flags -or '--save' -notin $Given.flags) { return }
    $saved = $Given.resolve[-1]
    if (-not $saved -or -not (Test-Path -LiteralPath $saved)) { return }
    foreach ($path in $Given.paths | Where-Object { $_ -and (Test-Path -LiteralPath $_) }) {
        if ((Convert-Path -LiteralPath $path) -eq (Convert-Path -LiteralPath $saved)) {
            Stop-Usage "--redact would replace the names in the history $saved for good; save without it, then use --report --redact"
        }
    }
}

# Each of the words is an option, or the first group that options are for.
function Write-Unused([string] $Why, [string] $Words) {
    foreach ($option in $Options | Where-Object { $_.Flag -in $Given.flags }) {
        if ($option.Flag -in -split $Words -or $option.For.Split(',')[0] -in -split $Words) {
            Write-Notice "etw-run: warning: $($option.Flag) has no effect $Why"
        }
    }
}

function Write-UnusedOptions([string] $RunMode) {
    $why = "with --$RunMode"
    if ($Given.script -notcontains '--redact' -and $RunMode -notin 'rammap', 'report') { Write-Unused 'without --redact' redact }
    if ($RunMode -in 'discover', 'validate') {
        Write-Unused $why '--style --baseline --no-stacks --trend --redact resolve agg trend rank plot'
        if ($RunMode -eq 'discover') { Write-Unused $why select }
        if ($Given.script -notcontains '--stacks') { Write-Unused 'without --stacks' stacks }
    }
    elseif ($RunMode -eq 'report') {
        $why = "$why, which only draws the saved results again"
        Write-Unused $why '--stacks --no-stacks --trend find export norm resolve select agg trend rank stacks'
        if ($Given.paths.Count) { Write-Notice "etw-run: warning: a path has no effect $why; -d names their folder" }
    }
    else {
        if ($RunMode -ne 'full') { Write-Unused $why resolve }
        if ($Given.script -notcontains '--trend') { Write-Unused 'without --trend' trend }
        if ($Given.script -contains '--no-stacks') { Write-Unused 'with --no-stacks' '--stacks stacks' }
        elseif ($RunMode -eq 'rammap' -and $Given.script -notcontains '--stacks') { Write-Unused 'without --stacks' stacks }
    }
}

# Makes a new temporary folder, after clearing those that killed runs have left. One is left if its
# process is gone or, as that cannot be seen from another machine, if it is a week old.
function New-TempFolder {
    $temp = [IO.DirectoryInfo] [IO.Path]::GetTempPath()
    $prefix = "etwpipe-ps.$([Environment]::MachineName)"
    foreach ($folder in $(if ($temp.Exists) { $temp.GetDirectories('etwpipe-ps.*') })) {
        if ($folder.Name -notmatch '^(.*)\.(\d{1,9})\.[0-9a-f]{32}$') { continue }
        $isGone = $Matches[1] -eq $prefix -and -not (Get-Process -Id $Matches[2] -ErrorAction Ignore)
        if ($isGone -or $folder.LastWriteTimeUtc -lt [DateTime]::UtcNow.AddDays(-7)) {
            try { $folder.Delete($true) } catch { continue }  # another user's, or another run was quicker
        }
    }
    [IO.Directory]::CreateDirectory((Join-Path $temp.FullName "$prefix.$PID.$([guid]::NewGuid().ToString('N'))")).FullName
}

function Add-Lap([string] $Name) {
    $now = $Clock.Elapsed.TotalSeconds
    $State.Laps += [string]::Format([cultureinfo]::InvariantCulture, '{0} {1:0.00} s', $Name, $now - $State.LastLap)
    $State.LastLap = $now
}

# Keeps the status that comes first of 2, 1, 3 and 0. Any other is a failure.
function Add-Status([int] $Status) {
    if ($Status -notin 0..3) { $Status = 1 }
    $State.Status = @(2, 1, 3, 0 | Where-Object { $_ -in $Status, $State.Status })[0]
}

# Runs a tool on the records so far. Returns the file of its output, unless it crashed or left none.
function Invoke-Tool([string] $Tool, [string[]] $Arguments = @()) {
    $output = Join-Path $State.Work "$Tool.ndjson"
    $words = @()
    if ($Given.script -contains '--quiet') { $words += '-q' }
    if ($State.Records) { $words += '-i', $State.Records }
    # 5.1 quotes '.\my traces\' so that the backslash swallows the closing quote.
    $words += @('-o', $output) + @($Arguments -replace '(?<=\s.*)\\$', '/')
    $ErrorActionPreference = 'Continue'  # else 5.1 may take a line on stderr for a failure
    $global:LASTEXITCODE = 1             # in case it cannot be started
    & ([IO.Path]::Combine($State.Bin, $Tool)) @words | Out-Host
    Add-Status $global:LASTEXITCODE
    if ($global:LASTEXITCODE -notin 0..3) {
        [Console]::Error.WriteLine("etw-run: error: $Tool crashed or was killed (status $global:LASTEXITCODE)")
    }
    elseif (Test-Path -LiteralPath $output) { $output }
}

# Through a file, since PowerShell would decode a program's output in the console's code page.
function Read-ToolOutput([string] $Tool, [string[]] $Arguments = @()) {
    $output = Invoke-Tool $Tool $Arguments
    if ($output) { [IO.File]::ReadAllLines($output) }
}

# Nothing more is done after a tool that crashed, or gave up and left no output.
function Invoke-Stage([string] $Tool, [string[]] $Arguments = @()) {
    $output = Invoke-Tool $Tool $Arguments
    if (-not $output) {
        Add-Status 1
        Stop-Run $State.Status "stopped at $Tool; any earlier report is unchanged"
    }
    if ($State.Records) { [IO.File]::Delete($State.Records) }
    $State.Records = $output
}

function Build-Tables([switch] $WithTimelines) {
    Invoke-Stage etw-find ($Given.settings + $Given.find + '--' + $Given.paths)
    if ($Given.script -contains '--stacks' -and $Given.script -notcontains '--no-stacks' -and $Given.mode -notcontains '--rammap') {
        $Given.export += @('--stacks') + $Given.code
    }
    Invoke-Stage etw-export $Given.export
    if ($WithTimelines) {
        Invoke-Stage etw-diagnose
        Invoke-Stage etw-timeline
    }
    Invoke-Stage rmp2csv $Given.rmp
    Invoke-Stage etw-heap $Given.rmp
    Add-Lap export
}

function Build-Results {
    Invoke-Stage wpacsv-norm $Given.norm
    Invoke-Stage svc-resolve $Given.resolve
    if ($Given.select.Count) { Invoke-Stage etw-select $Given.select }
    Add-Lap 'WPA parse'
    Invoke-Stage etw-agg (@('--fold') + $Given.agg + $Given.gates)
}

# Without a baseline, a history is judged by its trend alone.
function Build-Verdicts {
    $hasTrend = $Given.script -contains '--trend'
    if ($hasTrend -and $Given.flags -notcontains '--baseline') { $Given.diff += '--baseline', 'previous', '--no-gates' }
    else { $Given.diff += $Given.gates }
    Invoke-Stage etw-diff $Given.diff
    if ($hasTrend) { Invoke-Stage etw-trend ($Given.trend + $Given.gates) }
    Invoke-Stage etw-rank (@('--keep') + $Given.rank)
    Add-Lap comparison
}

function Build-Charts {
    Invoke-Stage etw-plot $Given.plot
    Add-Lap 'chart generation'
}

function Build-Flames {
    if ($Given.script -contains '--no-stacks') { return }
    if ($Given.script -notcontains '--stacks') { $Given.stacks += '--one-trace' }
    Invoke-Stage etw-stacks (@('--stage') + $Given.stacks)
    Add-Lap 'flame graphs'
}

# Flame graphs need the traces' paths, and charts the names that are left, so it stands between them.
function Build-Redaction([string[]] $Arguments = @()) {
    if ($Given.script -contains '--redact') { $Given.redact += '--folder' }
    if ($Given.resolve.Count) { $Given.redact += '--rewrite', $Given.resolve[-1] }
    Invoke-Stage etw-redact ($Arguments + $Given.redact)
}

# The answer comes first and the report's path last, so the timing goes before that line.
function Build-Report([string[]] $Arguments = @()) {
    $summary = @(Read-ToolOutput etw-report $Arguments)
    Add-Lap report
    $State.LastLap = 0.0
    Add-Lap total
    if ($Given.script -contains '--quiet') { return }
    $summary | Select-Object -SkipLast 1
    Write-Notice "Timing: $($State.Laps -join ', ')"
    $summary | Select-Object -Last 1
}

function Invoke-Mode([string] $RunMode) {
    switch ($RunMode) {
        'discover' {
            Build-Tables
            Read-ToolOutput wpacsv-norm (@('--discover') + $Given.norm)
        }
        'validate' {
            $Given.agg += '--validate'
            Build-Tables
            Build-Results
        }
        'report' {
            Invoke-Stage etw-plot (@('--redraw') + $Given.settings + $Given.plot)
            if ($Given.script -contains '--redact') {
                Build-Redaction
                Build-Charts
            }
            else {
                Build-Redaction '--update'
                Add-Lap 'chart generation'
            }
            Build-Report
        }
        'rammap' {
            $Given.find += '--rammap'
            $Given.norm += '--metric=ram_*'
            $Given.agg += '--raw', '--update'
            $Given.diff += '--no-gates'
            Build-Tables
            Build-Results
            Build-Verdicts
            if ($Given.script -contains '--stacks') { Build-Flames }
            Build-Redaction '--update'
            Build-Charts
            Build-Report '--update'
        }
        'full' {
            $Given.agg += '--raw'
            Build-Tables -WithTimelines
            Build-Results
            Build-Verdicts
            Build-Flames
            if ($Given.script -contains '--redact') { Build-Redaction }
            Build-Charts
            Build-Report
        }
    }
}

$State.Bin = Find-Tools
foreach ($option in $Options) {
    if ($PSBoundParameters.ContainsKey($option.Name)) { Add-Parameter $option $PSBoundParameters[$option.Name] }
}
if ($Path) { $Given.paths += $Path }
if ($null -ne $Rest) { Add-Words $Rest }
# Windows reads the end of ".\my traces\" as a quote in the text, and goes on with the next arguments.
foreach ($word in ($Given.paths + $Given.settings + $Given.resolve + $Given.code) -like '*"*') {
    if ([IO.Directory]::Exists($word) -or [IO.File]::Exists($word)) { continue }  # elsewhere than on Windows
    Stop-Run 2 "an argument arrived as '$word', because a backslash stood before its closing quote; leave that backslash out"
}

if ($Given.script -contains '--help') {
    Get-Help ([WildcardPattern]::Escape($PSCommandPath)) -Detailed
    exit 0
}
if ($Given.script -contains '--version') {
    (& ([IO.Path]::Combine($State.Bin, 'etw-find')) --version) -replace '^etw-find', 'etw-run'
    exit $LASTEXITCODE
}
$runMode = Get-RunMode
Select-Settings $runMode
Test-HistoryOptions $runMode
Write-UnusedOptions $runMode
if ($runMode -ne 'full') { $Given.resolve = @() }
try { $State.Work = New-TempFolder } catch { Stop-Run 1 $_.Exception.Message }
try { Invoke-Mode $runMode } finally { [IO.Directory]::Delete($State.Work, $true) }
exit $State.Status
