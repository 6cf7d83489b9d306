# Checks the folder `suite` in three shards. It needs no secret and no repository variable, so it
# also runs for a pull request from a fork.
name: Regression
on: [push, pull_request]
permissions:
  contents: read
env:
  # Edit this: the URL or path of one of orak's wheels, or `git+` and the URL of its repository.
  ORAK: git+https://github.com/OWNER/orak
  # Edit this too: the packages for the languages of your suite.
  TOOLCHAINS: gcc g++ default-jdk-headless python3 pypy3
jobs:
  wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # A wheel is only copied. A repository is built, once, with the Rust that the runner has.
      - run: pip wheel --no-deps --wheel-dir "$RUNNER_TEMP/wheel" "$ORAK"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: ${{ runner.temp }}/wheel/
  shard:
    needs: wheel
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: wheel
      - run: pipx install ./orak-*.whl
      - run: sudo apt-get update && echo "$TOOLCHAINS" | xargs sudo apt-get install -y --no-install-recommends
      # Once a shard has written its report, the merge decides whether the run fails.
      - run: orak check suite --shard "$SHARD/3" --json "shard-$SHARD.json" || test -s "shard-$SHARD.json"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          include-hidden-files: true
          path: |
            shard-*.json
            .orak/failures/
  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: pipx install ./orak-*.whl
      - run: orak merge shard-*.json --junit report.xml --html report.html
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.*
