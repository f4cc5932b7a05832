# shellcheck shell=bash disable=SC2154
# Findings in a submodule, among toolchains and on the good end's branch, and changes that no commit explains.

repository inner
timed 100.0
idle 1
timed 150.0
idle 1
repository outer
git submodule -q add ../inner inner
git -C inner checkout -q main~3
commit && idle 1
git -C inner checkout -q main
commit
workload='cat inner/timings' configure outer
shape submodule bisect main~2 main --seed 1

repository branched
timed 100.0
git checkout -qb release
idle 1
timed 60.00
git checkout -q main
idle 2
configure branched
shape good-branch bisect release main --seed 1

repository creeping
for step in {0..15}; do timed "$((1000 + step * 20)).0"; done
configure creeping
shape creep bisect main~15 main --seed 1 --threshold 20

repository compiled
timed 100.0
timed 150.0
idle 1
# shellcheck disable=SC2016 # The variables are the commands' own.
build='test "$CULPRIT_TOOLCHAIN" != bad' workload='cat timings; echo "link $LINK us"' configure compiled 'toolchains:' \
  '  - {name: one, env: {LINK: "10.00"}}' '  - {name: two, env: {LINK: "10.00"}}' \
  '  - {name: three, env: {LINK: "20.00"}}' '  - {name: bad, env: {LINK: "20.00"}}' \
  '  - {name: five, env: {LINK: "40.00"}}'
shape toolchain bisect main@one main@three --seed 1
shape toolchain-suspects bisect main@three main@five --seed 1
shape blame-code bisect main~2@one main@two --seed 1
shape blame-toolchain bisect main~1@two main@three --seed 1
shape blame-both bisect main~2@two main~1@three --seed 1
# shellcheck disable=SC2016
shape blame-together bisect main~2@one main~1@two --seed 1 --run \
  'if [ "$CULPRIT_TOOLCHAIN" = two ]; then cat timings; else printf "attention 100.0 us\ncopy 50.00 us\n"; fi'

printf '%s\n' 'repo: none' 'state: state-none' 'toolchains: ["100", "150"]' >config.yaml
# shellcheck disable=SC2016
shape no-source bisect 100 150 --seed 1 --run 'echo "attention $CULPRIT_TOOLCHAIN.0 us"'
