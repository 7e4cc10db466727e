# Pushing a tag such as v1.1.0 makes a draft release, with an archive for each system. An archive has the
# binary, the man pages and the completion scripts. Publish the draft once all of them are there.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  draft:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - name: Check that the tag is the package's version
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}

  archive:
    needs: draft
    strategy:
      matrix:
        include:
          # An older Ubuntu, so that the binary runs with an older C library too.
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
          - { system: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.system }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable build --locked --release
      - name: Attach the archive
        run: gh release upload "$GITHUB_REF_NAME" "$(.ci/archive target/release "ulc-$GITHUB_REF_NAME-$TARGET")"
        env:
          GH_TOKEN: ${{ github.token }}
          TARGET: ${{ matrix.target }}
