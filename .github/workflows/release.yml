# Pushing a tag such as v0.1.0 builds each target on its own kind of machine, tries it there, and publishes a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

defaults:
  run:
    shell: bash

jobs:
  executable:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-amd64, runner: ubuntu-24.04, file: tma1 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm, file: tma1 }
          - { target: darwin-amd64, runner: macos-15-intel, file: tma1 }
          - { target: darwin-arm64, runner: macos-15, file: tma1 }
          - { target: windows-amd64, runner: windows-2025, file: tma1.exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      FILE: ${{ matrix.file }}
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: denoland/setup-deno@v2
        with: { deno-version: "${{ env.DENO_VERSION }}" }
      - run: deno install --frozen
      - run: deno task compile "$TARGET"
      - name: Try the archive, with nothing of the build left beside it
        run: |
          mkdir release unpacked
          mv dist/release/tma1-server-* release/
          rm -rf dist node_modules
          tar -xzf "release/tma1-server-$TARGET.tar.gz" -C unpacked
          test "$("unpacked/$FILE" version)" = "tma1-server ${GITHUB_REF_NAME#v}"
          deno run -A --no-config scripts/smoke.ts "unpacked/$FILE"
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.target }}", path: release, if-no-files-found: error }

  package:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: denoland/setup-deno@v2
        with: { deno-version: "${{ env.DENO_VERSION }}" }
      - run: deno install --frozen
      - name: Pack and try the npm package
        run: |
          mkdir release
          npm pack --pack-destination release
          npm install --global --prefix "$RUNNER_TEMP/npm" ./release/tma1-*.tgz
          deno run -A --no-config scripts/smoke.ts "$RUNNER_TEMP/npm/bin/tma1"
      - name: Point the installers at this repository
        run: deno run -A scripts/publish_installers.ts "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases" release
      - name: Add checksums
        working-directory: release
        run: for file in *; do sha256sum "$file" >"$file.sha256sum"; done
      - uses: actions/upload-artifact@v4
        with: { name: package, path: release, if-no-files-found: error }

  publish:
    needs: [executable, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: release, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
