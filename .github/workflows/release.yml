# A tag such as v0.1.0 builds a wheel and a plain archive for each system, tries each there, and attaches them to a
# draft release.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x86_64, runner: ubuntu-24.04 }
          - { system: linux-aarch64, runner: ubuntu-24.04-arm }
          - { system: macos-aarch64, runner: macos-latest }
          - { system: windows-x86_64, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    # A preview that fails is left out, and does not hold back the release.
    continue-on-error: ${{ !startsWith(matrix.system, 'linux') }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: .ci/wheel dist && .ci/try-wheel dist/*.whl
      # With this flag, a Windows program needs no Visual C++ runtime.
      - if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - if: runner.os != 'Linux'
        run: python -m pip wheel --no-deps --wheel-dir dist .
      - run: python .ci/archive.py dist/*.whl ${{ matrix.system }} unpacked
      - run: python .ci/everyday.py unpacked/orak${{ runner.os == 'Windows' && '.exe' || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: orak-${{ matrix.system }}
          path: dist/*
          if-no-files-found: error
  release:
    if: github.ref_type == 'tag'
    needs: wheel
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      # The pattern matches nothing, and the step fails, if the tag is not the version in Cargo.toml.
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag dist/orak-"${GITHUB_REF_NAME#v}"-*
