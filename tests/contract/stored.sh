# shellcheck shell=bash disable=SC2154
# The project whose database the release wrote, and how release.db comes to fit the machine at hand.

# The tags night-0 to night-7 are the heads of the branch `watched`. The long range is first..last.
make_stored_project() {
  local night=0 times
  repository library
  for times in '100.0 50.00' '200.0 50.00' '100.0 50.00' '100.0 57.00' '150.0 57.00' \
    '150.0 57.00' '150.0 65.00' '100.0 65.00'; do
    timed "${times% *}" "${times#* }"
    git tag "night-$((night++))"
  done
  git branch watched night-4
  timed 1691.0 50.00 side=before kernel.cu=FFMA
  git tag first
  idle 20
  timed 1955.0 50.00 side=after kernel.cu=$'FFMA\nLDL STL LDL STL LDL STL'
  git tag spills
  idle 9
  git tag last
  echo 'launch 10.00 us' >../machine
  # shellcheck disable=SC2016 # The variable is the command's own.
  build=counted workload='traced; cat "$WORK/machine"' configure library 'branch: watched' "$notify" \
    'cases: {copy: {threshold: 20%}}'
}

move_head() { git -C library branch -f watched "$1"; }
commit_of() { git -C library rev-parse "$1"; }

# rewrite DATABASE OLD NEW: in every text of every table. It is only for format version 1.
rewrite() {
  sqlite3 "$1" "SELECT format('UPDATE %s SET %s = replace(%s, %Q, %Q);', t.name, c.name, c.name, '${2//\'/\'\'}', '${3//\'/\'\'}')
                FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT'" |
    sqlite3 -bail -cmd 'PRAGMA synchronous = OFF' "$1"
}

hash_of() {
  local part
  for part in "$@"; do printf '%d:%s' "${#part}" "$part"; done | xxhsum -H2 | cut -d ' ' -f 1
}

# key_of QUESTION... KIND: the key that the release gives a job on this machine. The program under test has no part in
# it, so a job resumes only if that program's recipe is still the release's. Recording checks that this one is.
key_of() {
  local settings recipe workload
  settings=$(hash_of '0.02 0.99 3600 false  1' '' '' 'copy 0.2 false  ' 'bench 0')
  recipe=$(hash_of counted '' '' '' "$(cc && c++ && nvcc)" clean)
  # shellcheck disable=SC2016
  workload=$(hash_of '' counted 'traced; cat "$WORK/machine"' '' '' '' '' '')
  hash_of "$@" "$settings" '' "$cpu" '' "$recipe" "$workload"
}
bisection_key() { key_of "$(commit_of "$1")" '' "$(commit_of "$2")" '' '' '' '' bisect; }
night_key() { key_of side "$(commit_of night-0)" "$(commit_of night-1)" nightly; }

# Puts release.db in an empty state folder, as if the release had written it here.
restore() {
  local database=state-library/culprit.db
  rm -rf state-library built notices
  mkdir state-library
  cat "$here/release.db" >"$database"
  rewrite "$database" @WORK@ "$work"
  rewrite "$database" @CPU@ "$cpu"
  rewrite "$database" @KERNEL@ "$(uname -r)"
  sqlite3 "$database" "UPDATE jobs SET key = '$(bisection_key first last)' WHERE key = '@UNFINISHED@';
                       UPDATE jobs SET key = '$(bisection_key night-0 night-1)' WHERE key = '@QUEUED@';
                       UPDATE jobs SET key = '$(night_key)' WHERE key = '@NIGHT@'"
}

release() { "$program" "$@" >/dev/null 2>&1 || (($? != 2)) || fail "the release failed at: $*"; }

write_release_database() {
  local night database=state-library/culprit.db
  for night in 0 1 2 3 4; do # jobs 1 to 5
    move_head "night-$night"
    ((night < 4)) || touch unreachable
    release nightly --seed 1
  done
  git -C library remote add origin https://gitlab.invalid/team/library.git
  on_gpu release bisect spills~2 spills~0 --seed 1 --revert always # 6
  git -C library remote remove origin
  on_gpu release explain spills~1 spills --seed 1    # 7
  release compare night-0 night-1 --seed 1           # 8
  release compare night-0 night-1 night-2 --seed 1   # 9
  release doctor night-0 --runs 4 --seed 1           # 10
  "$program" compare night-0 night-1 --build false >/dev/null 2>&1 || true # 11
  release run first spills~1 spills last --seed 1    # 12, from which the next job takes its priors
  release gc --all
  rm built
  echo 4 >hang-at
  start bisect first last --seed 1 # 13
  wait_until test -e hanging
  stop bisection
  rm hang-at
  release drop --job 12
  start daemon --schedule @yearly
  wait_until grep -q 'is due' started.err
  stop daemon
  release bisect night-0 night-1 --seed 1 --queue # 14
  release bisect night-1 night-2 --seed 1 --queue # 15
  release jobs cancel 15
  git -C library branch side night-0
  release nightly --branch side --seed 1 # 16
  git -C library branch -f side night-1
  release nightly --branch side --seed 1 --budget 0.001s # 17
  write_timings >timings.csv
  release import timings.csv --unit us --testbed lab --workload old
  release rename memcpy copy/f32
  rm unreachable "$answers/facts"

  rewrite "$database" "$(bisection_key first last)" @UNFINISHED@
  rewrite "$database" "$(bisection_key night-0 night-1)" @QUEUED@
  rewrite "$database" "$(night_key)" @NIGHT@
  [[ $(sqlite3 "$database" "SELECT group_concat(id) FROM jobs WHERE key LIKE '@%'") == 13,14,17 ]] ||
    fail "key_of does not give the release's keys"
  rewrite "$database" "$work" @WORK@
  rewrite "$database" "$cpu" @CPU@
  rewrite "$database" "$(uname -r)" @KERNEL@
  rm -f "$here/release.db"
  # The daemon's last night is put years back, so that the next is due whatever the clock says.
  sqlite3 "$database" "UPDATE named_values SET value = '1000000000' WHERE name = 'daemon/last_night';
                       VACUUM INTO '$here/release.db'"
}
