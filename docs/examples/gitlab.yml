# Set ORAK_GIT to the URL of orak's repository.
default:
  image: rust:1
  before_script:
    - cargo install --locked --git "$ORAK_GIT" orak

shard:
  parallel: 3
  script:
    # Exit status 1 is a verdict, which the merge reports.
    - orak check suite --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json "shard-$CI_NODE_INDEX.json" || [ $? = 1 ]
  artifacts:
    paths: [shard-*.json, .orak/failures/]

merge:
  needs: [shard]
  script:
    - orak merge shard-*.json --junit report.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: report.xml
