# Tries the packages on real Windows, which needs neither WSL nor a GPU. It installs and removes
# wslcuda for the current account, so it is meant for a machine that is thrown away afterwards.
param([Parameter(Mandatory)] [string] $Dist)
$ErrorActionPreference = 'Stop'

$folder = "$env:LOCALAPPDATA\Programs\wslcuda"
$apps = 'HKCU:\Software\Microsoft\Windows\CurrentVersion\Uninstall\wslcuda'
$environment = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')

function Assert([bool] $holds, [string] $claim) {
    if (-not $holds) { throw "Not so: $claim" }
    "ok  $claim"
}

function Assert-UserPath([string] $expected, [string] $claim) {
    $value = $environment.GetValue('Path', $null, 'DoNotExpandEnvironmentNames')
    Assert ($value -ceq $expected -and $environment.GetValueKind('Path') -eq 'ExpandString') $claim
}

function Assert-Status([string] $program) {
    $report = & $program status --json | Out-String | ConvertFrom-Json
    Assert ($LASTEXITCODE -le 1) "$program gives a status"
    $check = $report.checks | Where-Object id -eq 'host.windows'
    Assert ($check.summary -match [Environment]::OSVersion.Version.Build) 'it names this build of Windows'
}

# -Wait also waits for the copy that the uninstaller starts.
function Invoke-Silently([string] $program) {
    Assert ((Start-Process $program /S -Wait -PassThru).ExitCode -eq 0) "$program succeeds"
}

if (Test-Path $folder) { throw 'wslcuda is installed here already, and this test would remove it.' }
$setup = (Get-Item "$Dist\*-setup.exe").FullName
$ownPath = $environment.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$longPath = (1..130 | ForEach-Object { "%USERPROFILE%\$([char] 0x738B) tool $_\bin" }) -join ';'
$environment.SetValue('Path', $longPath, 'ExpandString')
try {
    Invoke-Silently $setup
    Invoke-Silently $setup
    Assert-UserPath "$longPath;$folder" 'the folder is added to a long PATH, once'
    Assert ((Get-ItemProperty $apps).InstallLocation -eq $folder) 'Apps lists it'
    $version = (Get-Item "$folder\wslcuda.exe").VersionInfo.ProductVersion
    Assert ($version -eq (Get-ItemProperty $apps).DisplayVersion) 'Windows reads its version'

    $env:Path = ('Machine', 'User' | ForEach-Object { [Environment]::GetEnvironmentVariable('Path', $_) }) -join ';'
    Assert-Status wslcuda
    Assert ((cmd /c wslcuda --version) -eq "wslcuda $version") 'cmd finds it too'
    . "$folder\wslcuda-completion.ps1"
    Assert ((TabExpansion2 'wslcuda veri' 12).CompletionMatches.CompletionText -eq 'verify') 'Tab completes'
    wslcuda config set wslcuda.probeTimeout=20

    Invoke-Silently "$folder\uninstall.exe"
    Assert (-not (Test-Path $folder) -and -not (Test-Path $apps)) 'it is gone'
    Assert (Test-Path "$env:LOCALAPPDATA\wslcuda\settings.ini") 'the settings stay'
    Assert-UserPath $longPath 'PATH is as before'
} finally {
    $environment.SetValue('Path', $ownPath, 'ExpandString')
}

$portable = Join-Path $env:TEMP "wslcuda $([char] 0x738B) $PID"
Expand-Archive (Get-Item "$Dist\*.zip").FullName $portable
Assert-Status "$portable\wslcuda\wslcuda.exe"
exit 0
