name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: rustup default 1.95
      - run: rustup target add wasm32-unknown-unknown
      - run: sudo apt-get update
      # The runner comes with Chromium, and with Go to build actionlint.
      - run: sudo apt-get install -y strace pgn-extract
      - run: bash .ci/run

  rust:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.95
      - run: cargo test --locked --all-features
