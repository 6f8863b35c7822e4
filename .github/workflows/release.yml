# Builds the downloads for a version's tag, and puts them into a draft of the release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  windows-and-linux:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      # The test of the Arm archive makes a namespace.
      options: --privileged
    steps:
      - uses: actions/checkout@v5
      - run: release/tools.sh
      - run: release/build.sh
      - run: testbed/downloads/tools.sh
      - run: testbed/downloads/archives.sh
      - uses: actions/upload-artifact@v4
        with:
          name: windows-and-linux
          path: target/downloads/

  macos:
    runs-on: macos-latest
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target aarch64-apple-darwin,x86_64-apple-darwin
      - run: release/build.sh macos-arm64 macos-x86_64
      - name: Try the archive for this machine
        run: |
          tar -xzf target/downloads/*-macos-arm64.tar.gz -C "$RUNNER_TEMP" --strip-components 1
          cd "$RUNNER_TEMP"
          ./pymacArm64 -maxmem 512M examples/morphy.inp | grep -F '1.Ra1-a6 !'
          ./galley verify examples/morphy.inp
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: target/downloads/

  draft:
    if: github.ref_type == 'tag'
    needs: [windows-and-linux, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
      - run: cat ./*/SHA256SUMS >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Galley $GITHUB_REF_NAME" ./*/galley-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
