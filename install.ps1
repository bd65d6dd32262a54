# Installs or upgrades tma1 on Windows, starts it as a scheduled task, and wires the agents that you name.
#
#   TMA1_RELEASE_URL   Where the release is: the address of a releases page or of a folder with the archives, or an
#                      archive's own address or path. Without it, tma1 is built from the checkout this script is in.
#   TMA1_VERSION       The release to take from a releases page (latest)
#   TMA1_INSTALL_DIR   Where the program goes (~\.tma1\bin)
#   TMA1_ADAPTER       The agents to wire: a name, several with commas, or all (none)
#   TMA1_FORCE=1       Start with an empty store. The old one is set aside, not deleted
#
# TMA1_DATA_DIR, TMA1_PORT and every other setting are passed on to the service.
# It is one block that throws, because under `irm | iex` an `exit` would close the user's shell.
& {
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'

  # The release workflow writes its repository's releases page here.
  $publishedAt = ''
  $archiveName = 'tma1-server-windows-amd64.tar.gz'

  function Get-Folder($given, $usual) {
    if (-not $given) { $given = $usual }
    $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($given)
  }

  function Invoke-Checked($failure, $program) {
    & $program @args
    if ($LASTEXITCODE -ne 0) { throw $failure }
  }

  function Get-ArchiveAddress($source) {
    if ($source -like '*.tar.gz') { return $source }
    if ($source -notlike '*/releases') { return "$source/$archiveName" }
    if (-not $env:TMA1_VERSION -or $env:TMA1_VERSION -eq 'latest') { return "$source/latest/download/$archiveName" }
    "$source/download/v$($env:TMA1_VERSION -replace '^v')/$archiveName"
  }

  function Save-File($from, $to) {
    try {
      if ($from -match '^https?://') { Invoke-WebRequest -UseBasicParsing -Uri $from -OutFile $to }
      else { Copy-Item -LiteralPath $from -Destination $to }
    } catch {
      throw "Cannot get ${from}: $($_.Exception.Message) Nothing was changed."
    }
  }

  function Expand-Release($source) {
    $address = Get-ArchiveAddress $source.TrimEnd('/')
    Write-Host "Getting $address"
    Save-File $address "$work/archive"
    Save-File "$address.sha256sum" "$work/checksum"
    $expected = "$(Get-Content -LiteralPath "$work/checksum" -TotalCount 1)".Split(' ')[0]
    if ((Get-FileHash -LiteralPath "$work/archive" -Algorithm SHA256).Hash -ne $expected) {
      throw "The checksum of $address does not match its .sha256sum file. Nothing was changed."
    }
    # Git's tar, which may come first on the PATH, takes a drive letter for a host.
    Push-Location -LiteralPath $work
    try { Invoke-Checked "Cannot unpack $address. Nothing was changed." tar -xzf archive } finally { Pop-Location }
  }

  function Build-Checkout {
    if (-not $PSScriptRoot -or -not (Test-Path -LiteralPath "$PSScriptRoot/scripts/compile.ts")) {
      throw 'Set TMA1_RELEASE_URL to a release or an archive, or run this script from a checkout.'
    }
    Write-Host "Building from $PSScriptRoot"
    Invoke-Checked 'The build failed. Nothing was changed.' deno task --quiet --config "$PSScriptRoot/deno.json" compile windows-amd64
    Copy-Item -LiteralPath "$PSScriptRoot/dist/release/windows-amd64/tma1.exe" -Destination $work
  }

  # Windows lets a running program be renamed but not deleted, and an agent's MCP server may be running it.
  function Move-Away($path) {
    if (-not (Test-Path -LiteralPath $path)) { return }
    $away = "$path.$([Guid]::NewGuid().ToString('N')).old"
    Move-Item -LiteralPath $path -Destination $away
    $away
  }

  # What `tma1 service install` is about to rewrite, by path. A file that is not there is $null.
  function Read-ServiceFiles {
    $files = @{}
    $launchers = @(Get-ChildItem -LiteralPath "$dataDir/bin" -Filter 'tma1-launcher*' -ErrorAction SilentlyContinue)
    if (-not $launchers -or -not (Test-Path -LiteralPath "$dataDir/service.json")) { return $files }
    foreach ($path in $launchers[0].FullName, "$dataDir/service.json", "$dataDir/settings.json") {
      $files[$path] = if (Test-Path -LiteralPath $path) { , [IO.File]::ReadAllBytes($path) }
    }
    $files
  }

  function Restore-Service($files) {
    foreach ($path in $files.Keys) {
      if ($null -ne $files[$path]) { [IO.File]::WriteAllBytes($path, $files[$path]) }
      else { Remove-Item -LiteralPath $path -ErrorAction SilentlyContinue }
    }
    # The settings that this run was given may be why it failed.
    $given = @(Get-ChildItem Env:TMA1_*)
    $given | ForEach-Object { Remove-Item "Env:$($_.Name)" }
    try {
      & ($files.Keys | Where-Object { $_ -like '*tma1-launcher*' }) service install | Out-Null
      if ($LASTEXITCODE -eq 0) { Write-Host 'The previous version is running again.' }
    } finally {
      $given | ForEach-Object { Set-Item "Env:$($_.Name)" $_.Value }
    }
  }

  function Install-Build($version, $serviceFiles) {
    # The executable unpacks itself beside itself, into a folder for each build, whenever that is missing.
    Get-ChildItem -LiteralPath $installDir -Directory -Force -Filter '.tma1*' | Get-ChildItem -Directory |
      Where-Object { Test-Path -LiteralPath "$($_.FullName)/dist/app/main.js" } |
      Remove-Item -Recurse -Force -ErrorAction SilentlyContinue
    $old = Move-Away $tma1
    $aside = $null
    $started = $false
    try {
      Move-Item -LiteralPath "$work/tma1.exe" -Destination $tma1
      if ($env:TMA1_FORCE -eq '1' -and (Test-Path -LiteralPath "$dataDir/data")) {
        $destination = Join-Path $dataDir "data.$(Get-Date -Format yyyyMMdd-HHmmss-fff)"
        Rename-Item -LiteralPath "$dataDir/data" -NewName (Split-Path -Leaf $destination)
        $aside = $destination
      }
      Invoke-Checked "$version did not start, and is taken out again." $tma1 service install
      $started = $true
    } finally {
      if (-not $started) {
        $undo = if ($serviceFiles.Count -gt 0) { 'stop' } else { 'uninstall' }
        if (Test-Path -LiteralPath $tma1) { & $tma1 service $undo | Out-Null }
        Move-Away $tma1 | Out-Null
        if ($old) { Move-Item -LiteralPath $old -Destination $tma1 }
        if ($aside) {
          Remove-Item -LiteralPath "$dataDir/data" -Recurse -Force -ErrorAction SilentlyContinue
          Rename-Item -LiteralPath $aside -NewName data
        }
        if ($serviceFiles.Count -gt 0) { Restore-Service $serviceFiles }
      }
    }
    Set-Content -LiteralPath "$installDir/tma1-server.cmd" -Value '@"%~dp0tma1.exe" %*' -Encoding Ascii
    Move-Away "$installDir/tma1-server.exe" | Out-Null
    Write-Host "Installed $version in $installDir"
    if ($aside) { Write-Host "The earlier store is set aside in $aside" }
  }

  $installDir = Get-Folder $env:TMA1_INSTALL_DIR "$HOME/.tma1/bin"
  $dataDir = Get-Folder $env:TMA1_DATA_DIR "$HOME/.tma1"
  $tma1 = Join-Path $installDir tma1.exe
  $work = [IO.Directory]::CreateDirectory((Join-Path $installDir ".tma1-install.$PID")).FullName
  try {
    $source = if ($env:TMA1_RELEASE_URL) { $env:TMA1_RELEASE_URL } else { $publishedAt }
    if ($source) { Expand-Release $source } else { Build-Checkout }
    $new = Join-Path $work tma1.exe
    $version = Invoke-Checked 'The new tma1 does not run on this machine. Nothing was changed.' $new version
    if ($env:TMA1_ADAPTER) {
      Invoke-Checked 'Nothing was changed.' $new install --adapter $env:TMA1_ADAPTER --dry-run | Out-Null
    }
    $serviceFiles = Read-ServiceFiles
    # It fails if a server that was started by hand has the data folder.
    Invoke-Checked 'Nothing was changed.' $new service stop | Out-Null
    Install-Build $version $serviceFiles
  } finally {
    Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction SilentlyContinue
    Get-ChildItem -LiteralPath $installDir -Filter 'tma1*.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
  }

  if ($env:TMA1_ADAPTER) {
    Invoke-Checked 'The agents were not wired.' $tma1 install --adapter $env:TMA1_ADAPTER --skip-project-files
  } elseif ($serviceFiles.Count -eq 0) {
    Write-Host 'To wire your agents, run: tma1 install --adapter all'
  }
  if ($env:PATH.Split([IO.Path]::PathSeparator) -notcontains $installDir) {
    Write-Host "Add $installDir to your PATH."
  }
}
