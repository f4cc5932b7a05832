# shellcheck shell=bash disable=SC2154
# compare, run, doctor and gc, and explanations on a fake GPU.

repository library
timed 100.0
idle 1
timed 150.0
commit broken=yes
configure library
shape slower compare main~3 main~1 --seed 1 --junit junit.xml --html compared.html
holds junit.xml '<testsuite' '<testcase' '<failure' attention
holds compared.html attention
shape slower-shown show
shape faster compare main~1 main~3 --seed 1
shape same compare main~3 main~2 --seed 1 --merge-base
shape out-of-budget compare main~2 main~1 --seed 1 --budget 0.001s
shape broken compare main~1 main --seed 1
shape table compare main~3 main~2 main~1 --seed 1
shape table-shown show
plain markdown compare main~3 main~1 --seed 1 --markdown
holds "$answer" '| Case |' attention
shape run run main~3..main --seed 1 --runs 2
shape run-shown show
# shellcheck disable=SC2016 # The variables are the command's own.
shape variables run main~1 --runs 1 --seed 1 --suite home --run '[ "$CULPRIT_COMMIT" = "$(git rev-parse HEAD)" ] &&
  [ -d "$CULPRIT_PREFIX" ] && [ -f "$CULPRIT_SUITE/.gitconfig" ] && cp timings "$CULPRIT_OUTPUT"'
shape doctor doctor main~1 --runs 4 --seed 1
expect "a healthy build" '.checks | any(.name == "build" and .status == "ok") and all(.status | IN("ok", "warning"))'
shape doctor-shown show
shape doctor-failed doctor main --runs 4 --seed 1
expect "a failed check" '.status == "failed"'
shape gc gc
shape gc-all gc --all

repository kernels
timed 1691.0 50.00 side=before kernel.cu=FFMA
idle 1
timed 1955.0 50.00 side=after kernel.cu=$'FFMA\nLDL STL LDL STL LDL STL'
idle 1
workload=traced configure kernels
on_gpu shape explained-finding bisect main~3 main --seed 1
on_gpu shape explain explain main~3 main --seed 1
shape explain-shown show
on_gpu shape explain-innocent explain main~3 main~2 --seed 1
shape explain-without-gpu explain main~3 main --seed 1
