# shellcheck shell=bash disable=SC2154
# A branch's life, with each sort of alert and notice.

on_branch() { cd "$work/library" && "$@" && cd "$work" || exit; }

repository library
timed 100.0
echo 'launch 10.00 us' >../machine
# shellcheck disable=SC2016 # The variable is the command's own.
workload='cat timings "$WORK/machine"' configure library 'branch: main' "$notify" 'cases: {copy: {threshold: 20%}}'
night first
night quiet
on_branch timed 200.0
night regression
shape regression-shown show
shape open alerts --open
on_branch timed 140.0
night partial-fix
on_branch timed 100.0
night fix
on_branch timed 100.0 57.00
night below-threshold
on_branch timed 100.0 65.00
night creep
shape accepted alerts accept 2
shape no-such-alert alerts accept 99
echo 'launch 20.00 us' >machine
night environment
on_branch git reset -q --hard main~1
on_branch timed 100.0 65.00
night force-push
on_branch commit broken=yes
night broken
rm library/broken
on_branch timed 150.0 65.00
night out-of-budget --budget 0.001s
touch unreachable
night undelivered
rm unreachable
night delivered-late
shape alerts alerts
for try in 1 2 3; do night "stalled-$try" --branch gone; done
holds <(cat reports/*.md) attention

# A slowdown that is gone once the search builds the commit between the heads.
repository fleeting
timed 100.0
# shellcheck disable=SC2016
build='test ! -e cure || mkdir -p "$WORK/cured"' \
  workload='if [ -d "$WORK/cured" ]; then sed s/150/100/ timings; else cat timings; fi' configure fleeting "$notify"
night before-fleeting
cd fleeting || exit
timed 100.0 50.00 cure=yes
rm cure
timed 150.0
cd .. || exit
night fleeting
