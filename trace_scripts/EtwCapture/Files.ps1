# A run's files grow in a hidden folder, which etw-find skips, and move into the scenario's folder
# once they are whole. No trace with anything in it is ever deleted, but for the watch's own.

$BusySeconds = 60  # a virus scanner or OneDrive opens each new file for a while

function Write-Log([hashtable] $Plan, [string] $Text) {
    Write-Host $Text
    $line = (Get-Date -Format 's') + " $Text" + [Environment]::NewLine
    # A full disk must not keep a failed campaign from removing its task.
    try { [IO.File]::AppendAllText((Join-Path $Plan.Folder 'capture.log'), $line) }
    catch { Write-Warning $_.Exception.Message }
}

function Invoke-Patiently([scriptblock] $Action) {
    $deadline = (Get-Now).AddSeconds($BusySeconds)
    while ((Get-Now) -lt $deadline) {
        try { return & $Action } catch { Start-Sleep -Milliseconds 500 }
    }
    & $Action
}

function Write-WholeFile([string] $Path, [string] $Text) {
    [IO.File]::WriteAllText("$Path.new", $Text)
    Invoke-Patiently { Move-Item -LiteralPath "$Path.new" -Destination $Path -Force }
}

# A JSON object as a hashtable, over the defaults, since strict mode refuses the fields that an object lacks.
function ConvertTo-Table([string] $Json, [hashtable] $Defaults = @{}) {
    $object = ConvertFrom-Json $Json
    if ($null -eq $object) { return }
    $table = $Defaults.Clone()
    foreach ($field in $object.PSObject.Properties) { $table[$field.Name] = $field.Value }
    $table
}

# The same from a file. Nothing if the file is missing or damaged.
function Read-Table([string] $Path, [hashtable] $Defaults = @{}) {
    if (-not [IO.File]::Exists($Path)) { return }
    try { ConvertTo-Table ([IO.File]::ReadAllText($Path)) $Defaults } catch { return }
}

function Test-FileWritten([string] $Path) {
    [IO.File]::Exists($Path) -and [IO.FileInfo]::new($Path).Length -gt 0
}

# It is there, it is not empty, and nobody has it open.
function Test-FileComplete([string] $Path) {
    try { $file = [IO.File]::Open($Path, 'Open', 'Read', 'None') } catch { return $false }
    try { $file.Length -gt 0 } finally { $file.Dispose() }
}

function Remove-Folder([string] $Path) {
    if ([IO.Directory]::Exists($Path)) { Remove-Item -LiteralPath $Path -Recurse -Force }
}

# Its name is new each time, since an earlier one may be stuck with a file that is in use.
function New-StagingFolder([hashtable] $Plan) {
    $name = '.recording-' + [IO.Path]::GetRandomFileName().Substring(0, 8)
    [IO.Directory]::CreateDirectory((Join-Path $Plan.Folder $name)).FullName
}

function Get-StagingFolders([hashtable] $Plan) {
    if ([IO.Directory]::Exists($Plan.Folder)) { [IO.Directory]::GetDirectories($Plan.Folder, '.recording*') }
}

# They show that the recording is ours, even if we were stopped before we could write that down.
function Test-RawFiles([hashtable] $Plan) {
    [bool] (Get-StagingFolders $Plan | ForEach-Object { [IO.Directory]::GetFiles($_, 'WPR_initiated_*', 'AllDirectories') })
}

# Removes the staging folders, but one that holds a trace becomes a .failed-* folder.
function Clear-Staging([hashtable] $Plan) {
    foreach ($folder in @(Get-StagingFolders $Plan)) {
        if (-not ([IO.Directory]::GetFiles($folder, '*.etl', 'AllDirectories') | Where-Object { Test-FileWritten $_ })) {
            Remove-Item -LiteralPath $folder -Recurse -Force -ErrorAction Ignore
            continue
        }
        $stem = $target = Join-Path $Plan.Folder ('.failed-' + (Get-Date -Format 'yyyyMMdd-HHmmss'))
        for ($n = 2; [IO.Directory]::Exists($target); $n++) { $target = "$stem-$n" }
        try { [IO.Directory]::Move($folder, $target) } catch { $target = $folder }
        Write-Log $Plan "A trace that is not among the runs is kept in $target"
    }
}

function Move-WhenFree([string] $Path, [string] $Target) {
    Invoke-Patiently {
        if (-not (Test-FileComplete $Path)) { throw "Another program has kept $Path open for a minute." }
        [IO.File]::Move($Path, $Target)
    }
}

# Moves a file into place, with the folders of symbols that wpr writes beside a trace.
function Publish-File([hashtable] $Plan, [string] $Path, [int] $Run) {
    $target = Join-Path $Plan.Folder "$($Plan.TraceType)-Run$Run$([IO.Path]::GetExtension($Path))"
    Move-WhenFree $Path $target
    Write-Log $Plan "Saved $target"
    foreach ($symbols in '.NGENPDB', '.EmbeddedPdbs' | Where-Object { [IO.Directory]::Exists($Path + $_) }) {
        try { Invoke-Patiently { [IO.Directory]::Move($Path + $symbols, $target + $symbols) } }
        catch { Write-Log $Plan "Warning: Run$Run has no $symbols folder: $($_.Exception.Message)" }
    }
}
