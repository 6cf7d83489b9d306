name: Regression
on: [push, pull_request]
env:
  ORAK_GIT: ${{ vars.ORAK_GIT }} # the URL of orak's repository
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$ORAK_GIT" orak
      # Exit status 1 is a verdict, which the merge reports.
      - run: orak check suite --shard ${{ matrix.shard }}/3 --json shard-${{ matrix.shard }}.json || [ $? = 1 ]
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
      - run: cargo install --locked --git "$ORAK_GIT" orak
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: orak merge shard-*.json --junit report.xml --html report.html
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.*
