# One run. Its files grow in a hidden folder, which etw-find skips, and move into the scenario's
# folder once they are whole.

$CalmMinutes = 0.5  # for the snapshot to reach the disk before the recording starts

function Write-Log([hashtable] $Plan, [string] $Text) {
    Write-Host $Text
    $line = (Get-Date -Format 's') + " $Text" + [Environment]::NewLine
    # A full disk must not keep a failed campaign from removing its task.
    try { [IO.File]::AppendAllText((Join-Path $Plan.Folder 'capture.log'), $line) }
    catch { Write-Warning $_.Exception.Message }
}

function Get-StagingFolder([hashtable] $Plan) {
    Join-Path $Plan.Folder '.recording'
}

function Remove-Folder([string] $Path) {
    if ([IO.Directory]::Exists($Path)) { Remove-Item -LiteralPath $Path -Recurse -Force }
}

function New-StagingFolder([hashtable] $Plan) {
    Remove-Folder (Get-StagingFolder $Plan)
    [IO.Directory]::CreateDirectory((Get-StagingFolder $Plan)).FullName
}

# Moves a file into place, with the folders of symbols that wpr writes beside a trace.
function Publish-File([hashtable] $Plan, [string] $Path, [int] $Run) {
    $target = Join-Path $Plan.Folder "$($Plan.TraceType)-Run$Run$([IO.Path]::GetExtension($Path))"
    [IO.File]::Move($Path, $target)
    foreach ($symbols in '.NGENPDB', '.EmbeddedPdbs') {
        if ([IO.Directory]::Exists($Path + $symbols)) { [IO.Directory]::Move($Path + $symbols, $target + $symbols) }
    }
    Write-Log $Plan "Saved $target"
}

# Returns the command's status, or 0.
function Invoke-Workload([hashtable] $Plan) {
    if ($Plan.Command) {
        $start = @{ FilePath = $Plan.Command; NoNewWindow = $true; Wait = $true; PassThru = $true }
        if ($Plan.Arguments) { $start.ArgumentList = $Plan.Arguments }
        return (Start-Process @start).ExitCode
    }
    if ($Plan.RecordMinutes) { Wait-Minutes $Plan.RecordMinutes } else { $null = Read-Host 'Press Enter to stop' }
    0
}

# A command that gave up early would pass for a cheap one, so its trace is kept out of the study.
function Move-FailedRun([hashtable] $Plan) {
    $target = Join-Path $Plan.Folder ('.failed-' + (Get-Date -Format 'yyyyMMdd-HHmmss'))
    [IO.Directory]::Move((Get-StagingFolder $Plan), $target)
    $target
}

# Before the recording, so that neither wpr's buffers nor its file count as memory in use.
# Returns whether there is a snapshot; the trace is worth having without one.
function Invoke-Snapshot([hashtable] $Plan, [string] $Path) {
    try { Save-Snapshot $Plan $Path }
    catch {
        Write-Log $Plan "Warning: $($_.Exception.Message) This run has no snapshot."
        return $false
    }
    Wait-Minutes ([Math]::Min($CalmMinutes, [double] $Plan.SettleMinutes))
    $true
}

# $OnStep is told 'recording' once wpr records for us, and 'saving' when the time is up.
function Invoke-Run([hashtable] $Plan, [int] $Run, [scriptblock] $OnStep = {}) {
    $stem = Join-Path (New-StagingFolder $Plan) "$($Plan.TraceType)-Run$Run"
    $recording = $false
    try {
        $hasSnapshot = $Plan.Snapshot -and (Invoke-Snapshot $Plan "$stem.rmp")
        Write-Log $Plan "Run${Run}: recording"
        Start-Recording $Plan
        $recording = $true
        & $OnStep 'recording'
        $status = Invoke-Workload $Plan
        & $OnStep 'saving'
        Write-Host 'Saving the trace, which can take minutes.'
        Save-Recording $Plan "$stem.etl"
        $recording = $false
        if ($status -ne 0) { throw "$($Plan.Command) ended with status $status. Its trace is in $(Move-FailedRun $Plan)." }
        Publish-File $Plan "$stem.etl" $Run
        if ($hasSnapshot) { Publish-File $Plan "$stem.rmp" $Run }
    }
    finally {
        # Also after Ctrl+C: a forgotten recording fills the disk.
        if ($recording) { Remove-Recording $Plan }
        Remove-Folder (Get-StagingFolder $Plan)
    }
}

function Invoke-RunsNow([hashtable] $Plan) {
    Assert-Recordable $Plan
    Disable-IdleSleep
    foreach ($run in $Plan.FirstRun..($Plan.FirstRun + $Plan.Runs - 1)) { Invoke-Run $Plan $run }
    Write-Host "For the report, run: etw-run.cmd `"$(Split-Path $Plan.Folder)`""
}
