# Trace-Check: records Workload.cs, and words the outcome so that it can be published.

$CheckProfiles = 'EtwpipeStacks', 'EtwpipeFiles'
$CheckFiles = @{ Trace = 'check.etl'; Snapshot = 'check.rmp'; Answers = 'answers.json'; Data = 'etwpipe-check.bin' }
$WorkloadLimitSeconds = 180
$StartsToCount = 5

# Programs' messages have paths, and a path can have spaces. So each is dropped up to the colon or
# the quote that ends it, or else with the rest of its line; only error codes are saved from that.
function Hide-Names([string] $Text) {
    $Text = [regex]::Replace($Text, '(\b[A-Za-z]:[\\/]|(?<!\w)[\\/]|[^\s:"]*\\)[^:"\r\n]*', {
        param($path) (@('PATH') + @($path.Value -split '[\s().,;]' -match '^0x[0-9a-f]{8}$')) -join ' '
    })
    $Text = $Text -replace '(?<![\w.-])(?!(wpr|wpaexporter|RAMMap\w*)\.exe)[\w.-]+\.exe\b', 'PROGRAM'
    $names = [Environment]::UserName, [Environment]::UserDomainName, [Environment]::MachineName, [Net.Dns]::GetHostName()
    foreach ($name in $names | Where-Object { $_ } | Sort-Object Length -Descending) {
        $Text = $Text -replace "(?<!\w)$([regex]::Escape($name))(?!\w)", 'NAME'
    }
    $Text.Trim() -replace '\s+', ' '
}

function Format-CheckLine([string] $Verdict, [string] $Name, [string] $Text) {
    '{0}  {1,-22} {2}' -f $Verdict, $Name, $Text
}

function Start-CheckWorkload([string] $Folder) {
    $shell = 'pwsh.exe', 'powershell.exe', 'pwsh' | ForEach-Object { Join-Path $PSHOME $_ } |
        Where-Object { [IO.File]::Exists($_) } | Select-Object -First 1
    $command = 'try { Add-Type -TypeDefinition ([IO.File]::ReadAllText($env:ETW_CHECK_SOURCE)) -ErrorAction Stop; ' +
        '[EtwpipeWorkload]::Serve($env:ETW_CHECK_FILE) } catch { [Console]::WriteLine($_.Exception.GetBaseException().Message) }'
    $start = [Diagnostics.ProcessStartInfo]::new($shell, "-NoProfile -NonInteractive -InputFormat None -Command `"$command`"")
    $start.UseShellExecute = $false
    $start.CreateNoWindow = $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
    $start.EnvironmentVariables['ETW_CHECK_SOURCE'] = Join-Path $PSScriptRoot 'Workload.cs'
    $start.EnvironmentVariables['ETW_CHECK_FILE'] = Join-Path $Folder $CheckFiles.Data
    # PowerShell would send the one and write the other some seconds later, in the middle of the trace.
    $start.EnvironmentVariables['POWERSHELL_TELEMETRY_OPTOUT'] = '1'
    if ([Environment]::OSVersion.Platform -eq 'Win32NT') { $start.EnvironmentVariables['PSModuleAnalysisCachePath'] = 'NUL' }
    [Diagnostics.Process]::Start($start)
}

function Read-WorkloadAnswers([Diagnostics.Process] $Workload, [switch] $Ask) {
    if ($Ask) { $Workload.StandardInput.WriteLine() }
    $line = $Workload.StandardOutput.ReadLineAsync()
    # In short waits, so that Ctrl+C is heard.
    for ($waited = 0; -not $line.Wait(250); $waited += 0.25) {
        if ($waited -ge $WorkloadLimitSeconds) { throw "The workload gave no answer within $WorkloadLimitSeconds s." }
    }
    if ($null -eq $line.Result) { throw "The workload ended early. $($Workload.StandardError.ReadToEnd())" }
    if ($line.Result -notlike 'answers *') { throw "The workload failed: $($line.Result)" }
    $answers = @{}
    foreach ($pair in [regex]::Matches($line.Result, '(\w+)=(\d+)')) { $answers[$pair.Groups[1].Value] = [long] $pair.Groups[2].Value }
    $answers
}

# It ends with its input, and so also if we are killed.
function Stop-CheckWorkload([Diagnostics.Process] $Workload) {
    try { $Workload.StandardInput.Close() } catch { Write-Verbose 'The workload had ended.' }
    if (-not $Workload.WaitForExit(2000)) { $Workload.Kill(); $Workload.WaitForExit() }
}

function Save-CheckAnswers([hashtable] $Plan, [hashtable] $Answers) {
    Write-WholeFile (Join-Path $Plan.Folder $CheckFiles.Answers) (ConvertTo-Json $Answers)
}

# The answers are saved first, so that they are kept with wpr's raw files if it fails to merge them.
function Save-CheckTrace([hashtable] $Plan, [Diagnostics.Process] $Workload, [string] $Machine) {
    Start-Recording $Plan $Plan.Folder
    $recording = $true
    try {
        $answers = (Read-WorkloadAnswers $Workload -Ask) + @{ Pid = $Workload.Id; Starts = $StartsToCount; Machine = $Machine }
        foreach ($n in 1..$StartsToCount) { $null = Invoke-Program (Get-SystemProgram 'whoami.exe') '/groups' }
        Save-CheckAnswers $Plan $answers
        Write-Host 'Saving the trace.'
        Save-Recording $Plan (Join-Path $Plan.Folder $CheckFiles.Trace)
        $recording = $false
        $answers
    }
    finally { if ($recording) { Remove-Recording $Plan } }
}

# While the workload still holds its memory. Returns what Windows says of that moment, or why not.
function Save-CheckSnapshot([hashtable] $Plan, [Diagnostics.Process] $Workload) {
    if (-not $Plan.Snapshot) { return @{ SnapshotSkipped = 'RAMMap was not found, or not wanted' } }
    Write-Host 'Taking a RAMMap snapshot.'
    $now = Read-WorkloadAnswers $Workload -Ask
    try { Save-Snapshot $Plan (Join-Path $Plan.Folder $CheckFiles.Snapshot) }
    catch { return @{ SnapshotFailed = Hide-Names $_.Exception.Message } }
    @{ SnapshotWorkingSet = $now.WorkingSet; SnapshotNonpagedPool = $now['NonpagedPool'] }
}

function Get-CheckMachine([hashtable] $Plan) {
    $system = if ([Environment]::OSVersion.Platform -eq 'Win32NT') { 'Windows' } else { 'not Windows but' }
    $help = if ([IO.File]::Exists($Plan.Wpr)) { (Invoke-Program $Plan.Wpr '-help', 'stop').Text } else { '' }
    $wpr = if ($help -match '\d+\.\d+\.\d+') { $Matches[0] } else { 'unknown' }
    "$system $([Environment]::OSVersion.Version) $env:PROCESSOR_ARCHITECTURE".Trim() +
        ", $(Format-Count ([Environment]::ProcessorCount) 'processor'), wpr $wpr, PowerShell $($PSVersionTable.PSVersion)"
}

# Leaves the trace, the snapshot and the answers in the folder, and returns the line about the machine.
function Save-Check([hashtable] $Settings, [string] $Folder) {
    $plan = New-Plan ($Settings + @{ OutputRoot = $Folder; WprProfile = $CheckProfiles })
    $plan.Folder = $Folder
    if (-not $plan.RamMap) { $plan.Snapshot = $false }
    $machine = Get-CheckMachine $plan
    $machine
    $obstacles = @(Get-PlanObstacles $plan)
    if ($obstacles) { throw ($obstacles -join [Environment]::NewLine) }
    Assert-Recordable $plan
    Disable-IdleSleep
    $null = [IO.Directory]::CreateDirectory($Folder)
    Write-Host 'Recording the workload.'
    $workload = Start-CheckWorkload $Folder
    try {
        $null = Read-WorkloadAnswers $workload
        Save-CheckAnswers $plan ((Save-CheckTrace $plan $workload $machine) + (Save-CheckSnapshot $plan $workload))
    }
    finally { Stop-CheckWorkload $workload }
}

function Read-CheckAnswers([string] $Folder) {
    $path = Join-Path $Folder $CheckFiles.Answers
    if (-not [IO.File]::Exists($path)) { throw "The folder has no $($CheckFiles.Answers), so it is not one from -Keep." }
    ConvertTo-Table ([IO.File]::ReadAllText($path))
}

# A check takes minutes, so a folder that is a day old belongs to one that was killed.
function Clear-AbandonedChecks {
    Get-ChildItem -LiteralPath ([IO.Path]::GetTempPath()) -Directory -ErrorAction Ignore |
        Where-Object { $_.Name -cmatch '^etwpipe-check-[a-z0-9]{8}$' -and $_.LastWriteTimeUtc -lt [DateTime]::UtcNow.AddDays(-1) } |
        Remove-Item -Recurse -Force -ErrorAction Ignore
}

function Get-CheckLines([hashtable] $Settings, [string] $Keep, [string] $From) {
    $ProgressPreference = 'SilentlyContinue'  # PowerShell 7 would leave Remove-Item's bar among the lines
    $scratch = Join-Path ([IO.Path]::GetTempPath()) ('etwpipe-check-' + [IO.Path]::GetRandomFileName().Substring(0, 8))
    try {
        'etwpipe ' + ((Invoke-CheckTool 'etw-export' '--version').Text -split ' ')[-1]
        Assert-NoStrayQuote $Keep, $From
        $folder = if ($From -or $Keep) { Get-FullPath "$From$Keep" } else { $scratch }
        if ($Keep -and (Get-ChildItem -LiteralPath $folder -Force -ErrorAction Ignore)) { throw '-Keep needs a new or empty folder.' }
        Clear-AbandonedChecks
        if (-not $From) { Save-Check $Settings $folder }
        $answers = Read-CheckAnswers $folder
        if ($From) { $answers['Machine'] }
        $null = [IO.Directory]::CreateDirectory($scratch)
        Test-CheckFolder $answers $folder $scratch
    }
    catch { Format-CheckLine 'FAIL' 'check' "could not go on: $(Hide-Names $_.Exception.Message)" }
    finally {
        try { Invoke-Patiently { Remove-Folder $scratch } }
        catch { Write-Warning "$(Split-Path $scratch -Leaf) is left in the temporary folder." }
    }
}

# Returns the lines to print.
function Invoke-Check([hashtable] $Settings, [string] $Keep, [string] $From) {
    $lines = @(Get-CheckLines $Settings $Keep $From)
    $lines
    '{0} passed, {1} failed, {2} skipped' -f @('pass', 'FAIL', 'skip' | ForEach-Object { @($lines -clike "$_ *").Count })
}
