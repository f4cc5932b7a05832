# shellcheck shell=bash disable=SC2154
# Every kind of answer that a search along commits gives.

repository plain
timed 100.0
idle 2
timed 150.0
idle 1
timed 150.0 25.00
idle 1
configure plain
shape found bisect main~6 main~2 --seed 1 --revert always
shape found-shown show
shape two-findings bisect main~6 main --seed 1 --first-parent
depth=shape plain paths bisect main~6 main~2 --seed 1 --json -- timings
shape no-change bisect main~6 main~4 --seed 1
shape skipped bisect main~6 main~2 --seed 1 --skip main~4
shape since bisect --since 2023-11-16 main~2 --seed 1
shape out-of-budget bisect main~5 main~2 --seed 1 --budget 0.001s
job=$(jq .job "$answer")
shape out-of-budget-shown show
shape resumed bisect main~5 main~2 --seed 1
expect "job $job to go on" ".job == $job"
plain as-text bisect main~4 main~3 --seed 1
holds "$answer" "$(git -C plain rev-parse --short=7 main~3)" attention 50.0%

repository allocating
commit 'timings=scratch 0 B'
commit 'timings=scratch 4096 B'
configure allocating
shape rise-from-zero bisect main~1 main --seed 1

repository hidden
timed 100.0
commit broken=yes
rm broken
timed 150.0
timed 150.00
configure hidden
shape narrowed bisect main~3 main --seed 1
shape narrowed-shown show
shape broken-end bisect main~3 main~2 --seed 1
shape broken-end-shown show
shape revert-conflicts bisect main~3 main --seed 1 --build true --revert always
