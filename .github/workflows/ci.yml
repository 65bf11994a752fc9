name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:
  # Advisories appear whether or not the code changes.
  schedule:
    - cron: "0 6 * * 1"

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  # The compiler of the shipped guest, which is then rebuilt byte for byte.
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  checks:
    name: Every check
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        with:
          name: fuelbox-cpython
          path: |
            target/runtime/out/runtime/*.runtime
            target/runtime/out/wheel/*.whl
          if-no-files-found: error

  science:
    name: The runtime's science flavour
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/check-science
      - uses: actions/upload-artifact@v6
        with:
          name: fuelbox-cpython-science
          path: |
            target/runtime/out/science-runtime/*.runtime
            target/runtime/out/science-wheel/*.whl
          if-no-files-found: error

  advisories:
    name: Security advisories
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: mamba-org/setup-micromamba@v2
      - run: micromamba create --quiet --yes --prefix "$PWD/target/tools" --channel conda-forge cargo-deny
      - name: Check the lock files against RustSec
        run: |
          for workspace in . guest; do
            target/tools/bin/cargo-deny --locked --workspace --manifest-path "$workspace/Cargo.toml" check --config deny.toml advisories
          done

  platform:
    name: ${{ matrix.name }}
    if: github.event_name != 'schedule'
    runs-on: ${{ matrix.runner }}
    container: ${{ fromJSON(matrix.container || 'null') }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: linux-x86_64
            runner: ubuntu-24.04
            # The binaries need the glibc that they were built with, or a later one. This has 2.35.
            container: '{"image": "buildpack-deps:jammy", "options": "--init"}'
            files: fuelbox libfuelbox_c.so
          - { name: macos-arm64, runner: macos-15, files: fuelbox libfuelbox_c.dylib }
          - { name: windows-x86_64, runner: windows-2025, files: fuelbox.exe fuelbox_c.dll fuelbox_c.dll.lib }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install rustup in the container
        if: matrix.container
        run: |
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-wasip1,wasm32-wasip2

      - name: Test the library, the command and the C interface
        run: cargo test --release --locked --no-fail-fast
      - run: cargo build --release --locked
      - name: Run the C program on Windows
        if: runner.os == 'Windows'
        run: |
          mkdir target/c && cp target/release/fuelbox_c.dll target/c && cd target/c
          gcc -std=c11 -I../../bindings/c/include ../../bindings/c/tests/interface.c fuelbox_c.dll -o interface.exe
          ./interface.exe "$(cygpath -ma ../release/fuelbox.exe)"
      - name: Measure fuel
        run: cargo xtask fuel > "fuel-${{ matrix.name }}.txt"

      - name: Pack the binaries
        run: |
          folder=fuelbox-${{ matrix.name }}
          mkdir -p dist "$folder"
          for file in ${{ matrix.files }}; do cp "target/release/$file" "$folder"; done
          cp bindings/c/include/fuelbox.h README.md LICENSE-* "$folder"
          tar -czf "dist/$folder.tar.gz" "$folder"
      - name: Build the wheel
        env:
          # On Linux, this gives it a manylinux tag.
          BUILD_ARGUMENTS: ${{ runner.os == 'Linux' && '--compatibility pypi' || '--locked' }}
        run: python -m pip wheel . --no-deps --wheel-dir dist --config-settings build-args="$BUILD_ARGUMENTS"
      - name: Build the source distribution
        if: runner.os == 'Linux'
        run: python -m pip install build && python -m build --sdist
      - name: Test the wheel
        run: |
          python -m pip install dist/*.whl psutil pytest
          python -m pytest bindings/python/tests
      - name: Build and test the Node package
        run: |
          bindings/node/check
          # An artifact would lose the executable's mode.
          tar -cf "node-${{ matrix.name }}.tar" -C bindings/node native

      - uses: actions/upload-artifact@v6
        with:
          name: node-${{ matrix.name }}
          path: node-${{ matrix.name }}.tar
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        with:
          name: fuelbox-${{ matrix.name }}
          path: dist
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        with:
          name: fuel-${{ matrix.name }}
          path: fuel-${{ matrix.name }}.txt
          if-no-files-found: error

  node:
    name: One Node package for all systems
    needs: platform
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          pattern: node-*
          merge-multiple: true
      - working-directory: bindings/node
        run: |
          for archive in ../../node-*.tar; do tar -xf "$archive"; done
          cp ../../LICENSE-* .
          npm ci && npx tsc && npm pack --ignore-scripts
      - uses: actions/upload-artifact@v6
        with:
          name: fuelbox-node
          path: bindings/node/*.tgz
          if-no-files-found: error

  fuel:
    name: Fuel is the same everywhere
    needs: platform
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: fuel-*
          merge-multiple: true
      - run: |
          test -s fuel-linux-x86_64.txt
          diff fuel-linux-x86_64.txt fuel-macos-arm64.txt
          diff fuel-linux-x86_64.txt fuel-windows-x86_64.txt
