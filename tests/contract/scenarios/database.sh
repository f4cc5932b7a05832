# shellcheck shell=bash disable=SC2154
# The release's database gives the answers that it gave, before and after a job has upgraded it.
# shellcheck source=tests/contract/stored.sh
source "$here/stored.sh"

make_stored_project
if "$recording"; then write_release_database; fi

ask_everything() {
  local job command view counts=
  whole jobs jobs --all
  for job in {1..17}; do whole "job-$job" show "$job"; done
  whole alerts alerts
  whole history history
  whole changes changes
  for view in history readings samples series runs commits builds jobs alerts; do
    counts+=", (SELECT count(*) FROM $view)"
  done
  whole counts sql "SELECT (SELECT count(*) FROM runs WHERE dropped), (SELECT sum(value) FROM samples) $counts"

  rm -rf public
  whole report report --out public
  while read -r job command; do
    holds "public/jobs/$job.html" "$command"
  done < <(jq -r '.jobs[] | "\(.id) \(.command | split(" ")[:2] | join(" "))"' "$answers/jobs.whole")
  holds public/index.html gemm copy/f32 "$(commit_of night-4 | cut -c 1-7)"
  # The kept diff, the explanation and the link to the forge.
  holds public/jobs/6.html 'attention 1955.0 us' 'spills to local memory' \
    "gitlab.invalid/team/library/-/commit/$(commit_of spills)"
}

restore
ask_everything
all_facts | sort -u >before-upgrade
rm "$answers"/*
# It writes, and so upgrades the file, but leaves all as it was.
"$program" rename memcpy copy/f32 >/dev/null
ask_everything
all_facts | sort -u | diff before-upgrade - >&2 || fail "the upgrade changed these answers"
