name: CI

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  debian:
    name: Lint, test and package on Debian 12
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: debian:12
      # The simulated distros need mounts and chroot.
      options: --privileged --init
    steps:
      - name: Install what the actions need
        run: |
          apt-get -qq update
          apt-get -qq install -y --no-install-recommends bzip2 ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/dist
            build/winget
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: windows-unit-tests
          path: build/windows/tests/unit_tests.exe
          if-no-files-found: error

  windows:
    name: Run the programs on real Windows
    needs: debian
    runs-on: windows-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: build
      - name: Unit tests
        working-directory: tests
        run: ../build/windows-unit-tests/unit_tests.exe "$env:RUNNER_TEMP"
      - name: Setup program, status and portable archive
        if: ${{ !cancelled() }}
        # Windows PowerShell, which is what a new PC has.
        shell: powershell
        run: tests/packaging/real_windows.ps1 build/packages/dist
