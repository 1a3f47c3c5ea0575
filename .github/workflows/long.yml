# The checks that take too long for every push. They run each Monday, and on demand.
name: long

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  long:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: rustup default 1.95
      - run: rustup target add wasm32-unknown-unknown x86_64-pc-windows-gnu x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu
      - run: sudo apt-get update
      # The runner comes with Firefox. Ubuntu's package of that name would only install a snap.
      - run: sudo apt-get install -y wine wine64 gcc-mingw-w64-x86-64 qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
      - run: bash .ci/long
