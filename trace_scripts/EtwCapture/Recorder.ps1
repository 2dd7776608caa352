# wpr and RAMMap. Their work is judged by the files that they leave, as well as by their status.

$RamMapLimitMinutes = 10
$WprAdvice = @{
    'C5583001' = 'Another recording is running; "wpr -cancel" discards it.'
    'C5583014' = 'Another tool holds the kernel logger; close it.'
    '800700B7' = 'Another tool holds the kernel logger; close it.'
    '80010106' = 'The wpr that came with Windows 10 has this fault; install the Windows Performance Toolkit.'
}

# The toolkit's wpr is newer than the one in System32, and only it can trace a boot.
function Find-Wpr {
    $toolkits = ${env:ProgramFiles(x86)}, $env:ProgramFiles | Where-Object { $_ } |
        ForEach-Object { Join-Path $_ 'Windows Kits\10\Windows Performance Toolkit' }
    Find-Program 'wpr.exe' $toolkits
}

function Find-RamMap {
    'RAMMap64.exe', 'RAMMap.exe' | ForEach-Object { Find-Program $_ (Split-Path $PSScriptRoot) } |
        Select-Object -First 1
}

function Invoke-Wpr([hashtable] $Plan, [string[]] $Arguments) {
    $result = Invoke-Program $Plan.Wpr $Arguments
    if ($result.Status -eq 0) { return }
    $advice = $WprAdvice.Keys | Where-Object { $result.Text -match $_ } | ForEach-Object { $WprAdvice[$_] }
    throw "wpr $($Arguments[0]) failed: $($result.Text) $advice".Trim()
}

# Without -filemode wpr records to a ring in memory, which loses the start of a long run.
function Get-StartArguments([hashtable] $Plan) {
    foreach ($name in $Plan.WprProfile) {
        '-start'
        if ($name -match '^Etwpipe[a-z]*$') { "$(Join-Path $PSScriptRoot 'etwpipe.wprp')!$name" } else { $name }
    }
    '-filemode'
}

function Start-Recording([hashtable] $Plan) {
    Invoke-Wpr $Plan (Get-StartArguments $Plan)
}

function Start-BootRecording([hashtable] $Plan, [string] $Folder) {
    Invoke-Wpr $Plan (@(Get-StartArguments $Plan) +
        ('-onoffscenario', 'Boot', '-onoffresultspath', $Folder, '-numiterations', $Plan.Runs))
}

function Save-Recording([hashtable] $Plan, [string] $Path) {
    Invoke-Wpr $Plan '-stop', $Path
    if (-not (Test-FileComplete $Path)) { throw "wpr -stop reported success but did not write $Path." }
}

# wpr calls it an error if nothing is being recorded, so its status is of no interest.
function Remove-Recording([hashtable] $Plan) {
    $null = Invoke-Program $Plan.Wpr '-cancel'
    if ($Plan.TraceType -eq 'Boot') { $null = Invoke-Program $Plan.Wpr '-boottrace', '-cancelboot' }
}

# A misspelt profile or a busy logger should show before anything is changed.
function Assert-Recordable([hashtable] $Plan) {
    Start-Recording $Plan
    Invoke-Wpr $Plan '-cancel'
}

function Save-Snapshot([hashtable] $Plan, [string] $Path) {
    # RAMMap has a window, so PowerShell's call operator would not wait for it.
    $start = [Diagnostics.ProcessStartInfo]::new($Plan.RamMap, "/accepteula `"$Path`"")
    $start.UseShellExecute = $false  # the shell would stop to ask about a downloaded program
    $process = [Diagnostics.Process]::Start($start)
    if (-not $process.WaitForExit($RamMapLimitMinutes * 60000)) {
        $process.Kill()
        throw "RAMMap did not finish within $RamMapLimitMinutes minutes."
    }
    if ($process.ExitCode -ne 0 -or -not (Test-FileComplete $Path)) {
        throw "RAMMap saved no snapshot (status $($process.ExitCode))."
    }
}

# It is there, it is not empty, and nobody has it open.
function Test-FileComplete([string] $Path) {
    try { $file = [IO.File]::Open($Path, 'Open', 'Read', 'None') } catch { return $false }
    try { $file.Length -gt 0 } finally { $file.Dispose() }
}
