# shellcheck shell=bash disable=SC2154
# Work that the release left goes on. Each part starts from the release's database, and has no kept builds.
# shellcheck source=tests/contract/stored.sh
source "$here/stored.sh"

make_stored_project

restore
shape resumed bisect first last --seed 1
expect "job 13 to find the culprit" ".job == 13 and [.findings[].commit] == [\"$(commit_of spills)\"]"
holds "$answers/resumed.err" 'job 13'
# Only the stored priors point at the culprit, as the runs that they came from were dropped since.
git -C library log --no-walk --format=%s first spills~1 spills last >needed
! grep -vxFf needed built || fail "the resumed job built commits that its journal and its priors rule out"
# The journal has three builds from before. A commit may be built twice only as another copy.
plain builds sql 'SELECT commit_hash, copy FROM builds WHERE job = 13 AND NOT cached' --json
expect "no repeated build" ".rows[3:] | length == $(wc -l <built) and length == (unique | length)"
whole ends-measured-once sql "SELECT count(*) FROM runs WHERE job = 13 AND phase = 'reproduce'"

restore
start daemon --schedule @yearly
wait_until is_done 14
stop daemon
shape queued show 14
expect "the queued job's culprit" "[.findings[].commit] == [\"$(commit_of night-1)\"]"
# The night that was missed is made up, and the cancelled job stays so.
whole after-daemon sql 'SELECT job, kind, state FROM jobs WHERE job > 12 ORDER BY job'

restore
# A notice's key is its day, its number and its event.
keys() { fact "$1" delivered "keys=$(jq -sc 'map(.notice[11:])' notices)"; }
move_head night-5
night next
expect "a quiet night after the stored head" ".base == \"$(commit_of night-4)\" and .notices == [] and .alerts == []"
keys next
night again
move_head night-6
night creep-from-stored-anchor
keys creep-from-stored-anchor
move_head night-7
night fix-of-stored-alert
keys fix-of-stored-alert
whole alerts sql 'SELECT alert, state, commit_hash, closing_commit_hash FROM alerts ORDER BY alert'

restore
git -C library branch -f side night-2
night unfinished --branch side
whole after-unfinished sql 'SELECT job, state FROM jobs WHERE job > 15 ORDER BY job'

restore
move_head night-4
echo 'launch 20.00 us' >machine
night shift-from-stored-level
expect "the same machine, but slower" '[.alerts[] | .state, .differences] == ["environment", []]'
