# Checks the folder `suite` in three shards.
variables:
  # Edit this: the URL or path of one of orak's wheels, or `git+` and the URL of its repository.
  ORAK: git+https://gitlab.com/OWNER/orak
  # Edit this too: the packages for the languages of your suite.
  TOOLCHAINS: gcc g++ default-jdk-headless python3 pypy3

default:
  image: python:3-bookworm

# A wheel is only copied. A repository is built, once, which takes Rust.
wheel:
  image: rust:1-bookworm
  script:
    - apt-get update && apt-get install -y --no-install-recommends python3-pip
    - pip wheel --no-deps --wheel-dir wheel "$ORAK"
  artifacts:
    paths: [wheel/]

shard:
  needs: [wheel]
  parallel: 3
  script:
    - pip install wheel/orak-*.whl
    - apt-get update && apt-get install -y --no-install-recommends $TOOLCHAINS
    # Once a shard has written its report, the merge decides whether the run fails.
    - orak check suite --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json "shard-$CI_NODE_INDEX.json" || test -s "shard-$CI_NODE_INDEX.json"
  artifacts:
    paths: [shard-*.json, .orak/failures/]

merge:
  needs: [wheel, shard]
  script:
    - pip install wheel/orak-*.whl
    - orak merge shard-*.json --junit report.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: report.xml
