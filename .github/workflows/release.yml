# On a tag, builds each package and keeps it as an artifact of the run. Nothing is published.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/plypack${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup target add "$TARGET"
      - name: Build the command
        run: |
          cargo build --locked --release --target "$TARGET"
          name="plypack-$GITHUB_REF_NAME-$TARGET"
          mkdir dist "$name"
          cp "$PROGRAM" README.md CHANGELOG.md LICENSE NOTICES.txt "$name"
          tar -czf "dist/$name.tar.gz" "$name"
      - name: Restore an archive of each format
        if: matrix.target != 'x86_64-apple-darwin'
        run: bash .ci/restores "$PROGRAM" decompress -qc
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --locked --release --out wheels --target-dir target/wheel
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*
            wheels/*

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup default 1.95 && rustup target add wasm32-unknown-unknown
      - run: cargo package --locked && pipx run maturin sdist --out target/package
      - run: npm ci && npm run build && npm pack --pack-destination ../target/package
        working-directory: web
      - uses: actions/upload-artifact@v4
        with:
          name: crate-sdist-and-npm
          path: |
            target/package/*.crate
            target/package/*.tar.gz
            target/package/*.tgz
