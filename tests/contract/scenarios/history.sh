# shellcheck shell=bash disable=SC2154
# The stored timings, the views of `sql`, and the pages.

repository library
timed 100.0
timed 150.0
configure library 'branch: main'
shape empty history
shape measured bisect main~1 main --seed 1
shape other-setup run main --runs 1 --seed 1 --run 'cat ./timings'
shape history history attention

write_timings >timings.csv
shape import import timings.csv --unit us --testbed lab --workload old
shape import-again import timings.csv --unit us --testbed lab --workload old
shape changes changes --testbed lab
shape rename rename memcpy copy/f32
shape drop drop --job 2
shape undo-drop drop --job 2 --undo
shape no-such-case history nothing
shape backup backup copy.db
shape backup-again backup copy.db

header() {
  mapfile -t columns < <(head -n 1 "$answer" | tr -d '\r' | tr , '\n' | awk '{ print NR "=" $0 }')
  fact "$1" header "${columns[@]}"
}
plain history-csv history --testbed lab --csv
header history-csv
plain export-long export --testbed lab
header export-long
plain export-wide export --testbed lab --format wide
header export-wide
shape export export data.js --testbed lab
sed '1s/^[^{]*//; $s/;$//' data.js >"$answers/data-js.shape"
shape import-data-js import data.js --state elsewhere

for view in history readings samples series runs commits builds jobs alerts; do
  shape "view-$view" sql "SELECT * FROM $view LIMIT 1"
  mapfile -t columns < <(jq -r '.columns as $names | .rows[0] // [] | to_entries[] | "\($names[.key]):\(.value | type)"' "$answer")
  fact "view-$view" row "${columns[@]}"
done
whole median sql "SELECT median(value) AS middle FROM samples WHERE case_name = 'gemm'"
shape sql-writes sql 'DELETE FROM main.jobs'

shape report report --out public
# The address of an imported case is the same on every machine.
case_page=$(cd public && echo cases/gemm-*.html)
for page in index.html jobs.html jobs/1.html "$case_page"; do
  [[ ! -s public/$page ]] || fact report files "$page"
done
plain show-markdown show 1 --markdown --html job.html
holds "$answer" attention
holds job.html attention

serve --allow-host bench.example
cp started.out "$answers/serve.shape"
for page in '' index.html jobs.html jobs/1.html "$case_page" status.html jobs/99.html nowhere; do request page "$page"; done
request api-alerts api/alerts
request api-jobs api/jobs
request api-job api/jobs/1
request api-history 'api/history?case=gemm&metric=*&workload=old&testbed=lab&since=2020-01-01&until=2030-01-01'
request api-changes 'api/changes?case=gemm&metric=*&workload=old&testbed=lab&since=2020-01-01&until=2030-01-01'
request api-no-such-job api/jobs/99
request api-nowhere api/nowhere
request api-unknown-parameter 'api/jobs?colour=red'
request api-post api/jobs -X POST
request api-other-host api/jobs -H 'Host: other.example'
request api-allowed-host api/alerts -H 'Host: bench.example'
stop serve
