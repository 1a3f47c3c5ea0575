name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup default 1.95
      - run: rustup target add wasm32-unknown-unknown x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu
      - run: sudo apt-get update
      - run: sudo apt-get install -y strace pgn-extract qemu-user gcc-aarch64-linux-gnu
      - run: bash .ci/run

  rust:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo test --locked --all-features
