# A nightly on a self-hosted GPU runner, with an issue for each regression. Copy it to .github/workflows/.
# The runner needs culprit, jq and gh, and the repository a config.yaml.
name: Nightly performance
on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
concurrency: culprit-nightly
permissions:
  contents: read
  issues: write
jobs:
  nightly:
    runs-on: [self-hosted, gpu]
    timeout-minutes: 420 # more than nightly.budget
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # In config.yaml:
      #   notify:
      #     secrets: [GH_TOKEN]
      #     command: |
      #       notice=$(cat)
      #       [ "$(printf %s "$notice" | jq -r .event)" = regression ] || exit 0
      #       printf %s "$notice" | jq -r .markdown |
      #         gh issue create --title "$(printf %s "$notice" | jq -r .title)" --body-file -
      - name: Measure, bisect and notify
        env:
          GH_TOKEN: ${{ github.token }}
        # The state lies outside the workspace, which each run cleans. Exit code 3 is "not sure yet".
        run: culprit nightly --verbose --state "$HOME/culprit/$GITHUB_REPOSITORY" || [ $? = 3 ]
