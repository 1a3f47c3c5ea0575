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
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/plypack${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.95 && rustup target add "$TARGET"
      - name: Build the command for macOS or Windows
        if: runner.os != 'Linux'
        run: cargo build --locked --release --target "$TARGET"
      # On Linux, this step runs in a container with glibc 2.28 and a Rust of its own. The command is built there too,
      # since one that was linked on the runner would not start on systems with an older glibc than the runner's.
      - name: Build the wheel, and the command for Linux
        uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          target: ${{ matrix.target }}
          manylinux: "2_28"
          before-script-linux: cargo build --locked --release --target ${{ matrix.target }}
          args: --locked --release --out wheels --target-dir target/wheel
      - name: Check that the command needs no glibc after 2.28
        if: runner.os == 'Linux'
        run: |
          needed="$(objdump -p "$PROGRAM" | grep -o 'GLIBC_[0-9][0-9.]*' | sort -V | tail -n 1)"
          echo "The command needs $needed"
          printf '%s\n' "$needed" GLIBC_2.28 | sort -V --check
      - name: Restore an archive of each format
        if: matrix.target != 'x86_64-apple-darwin'
        run: bash .ci/restores "$PROGRAM" decompress -qc
      - name: Pack the command
        run: |
          name="plypack-$GITHUB_REF_NAME-$TARGET"
          mkdir dist "$name"
          cp "$PROGRAM" README.md CHANGELOG.md LICENSE NOTICES.txt "$name"
          tar -czf "dist/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*
            wheels/*

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: rustup default 1.95 && rustup target add wasm32-unknown-unknown
      - run: cargo package --locked && pipx run maturin sdist --out target/package
      - run: npm ci && npm run build && npm pack --pack-destination ../target/package
        working-directory: web
      - uses: actions/upload-artifact@v7
        with:
          name: crate-sdist-and-npm
          path: |
            target/package/*.crate
            target/package/*.tar.gz
            target/package/*.tgz
