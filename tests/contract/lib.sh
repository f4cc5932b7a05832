# shellcheck shell=bash
# shellcheck disable=SC2154 # `run` sets here, program and fake_driver.
# What the scenarios are written with. Each has a folder of its own, $work, and sees nothing of the user's.

fail() {
  echo "$*" >&2
  exit 1
}

enter_sandbox() {
  work=$(realpath "$(mktemp -d)")
  answers=$work/answers
  trap leave_sandbox EXIT
  mkdir "$answers" "$work/home"
  cd "$work" || exit
  unset CC CXX CUDACXX CFLAGS CXXFLAGS CPPFLAGS CUDAFLAGS LDFLAGS NVCC_APPEND_FLAGS NVCC_PREPEND_FLAGS CUDAARCHS \
    TORCH_CUDA_ARCH_LIST XDG_STATE_HOME XDG_CONFIG_HOME "${!GIT_@}" "${!CULPRIT_@}"
  export HOME=$work/home TZ=UTC LC_ALL=C PATH=$here/fakes:$PATH CUDA_VISIBLE_DEVICES='' CULPRIT_LOCK_DIR=$work/locks \
    GIT_CONFIG_NOSYSTEM=1 GIT_ALLOW_PROTOCOL=file WORK=$work RECORDINGS=$here/../explain/recordings
  printf '%s\n' '[user]' 'name = Ada' 'email = ada@example.com' \
    '[maintenance]' 'auto = false' >"$HOME/.gitconfig"
  cpu=$(sed -n '/^model name/{s/^[^:]*: *//; s/ *$//; p; q}' /proc/cpuinfo)
  cpu=${cpu:-$(uname -m)}
  commits_made=0
  started=
}

leave_sandbox() {
  [[ -z $started ]] || stop left-running
  if [[ -n ${KEEP-} ]]; then echo "Kept $work" >&2; else rm -rf "$work"; fi
}

## Facts

# fact NAME PATH FACT...
fact() {
  local one
  for one in "${@:3}"; do echo "$1 $2 ${one// /\\u0020}"; done >>"$answers/facts"
}

all_facts() {
  local files
  mapfile -t files < <(find "$answers" -name '*.types' -o -name '*.shape' -o -name '*.whole')
  cat "$answers/facts"
  jq -nr -f "$here/facts.jq" "${files[@]}" </dev/null --argjson aliases \
    "$(jq -n --arg work "$work" --arg cpu "$cpu" '{"@WORK@": $work, "@CPU@": $cpu}')"
}

# plain NAME ARGUMENT...: runs the program and notes its exit code. Its output is then in the file $answer.
plain() {
  local code=0
  answer=$answers/$1.${depth:-text}
  "$program" "${@:2}" >"$answer" 2>"$answers/$1.err" || code=$?
  fact "$1" exit "code=$code"
}

# The same with --json. Every path of the answer is noted with its type, and with no value, some or all: see facts.jq.
types() { depth=types plain "$@" --json; }
shape() { depth=shape plain "$@" --json; }
whole() { depth=whole plain "$@" --json; }

# expect WHAT FILTER [JQ_ARGUMENT...]: the latest answer must pass jq's filter.
expect() { jq -e "${@:2}" "$answer" >/dev/null || fail "expected $1, but got: $(head -c 2000 "$answer")"; }

# holds FILE TEXT...
holds() {
  local text
  for text in "${@:2}"; do grep -qF -- "$text" "$1" || fail "${1#"$work"/} lacks \"$text\""; done
}

## Repositories

# repository NAME: makes one, and enters it.
repository() {
  git init -q -b main --template= "$work/$1"
  cd "$work/$1" || exit
}

# commit [FILE=TEXT...]: each is a day after the one before, so its hash is the same everywhere.
commit() {
  local file date
  commits_made=$((commits_made + 1))
  date="$((1700000000 + commits_made * 86400)) +0000"
  for file in "number=$commits_made" "$@"; do echo "${file#*=}" >"${file%%=*}"; done
  git add -A
  GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git commit -qm "Change $commits_made"
}

# idle COUNT: commits that change no timing.
idle() {
  local i
  for ((i = 0; i < $1; ++i)); do commit; done
}

# timed ATTENTION [COPY [FILE=TEXT...]]: a commit at which the cases take so many microseconds.
timed() { commit "timings=attention $1 us"$'\n'"copy ${2:-50.00} us" "${@:3}"; }

# configure REPOSITORY [LINE...]: writes the config, and leaves the repository. A file named `broken` breaks a build.
configure() {
  cd "$work" || exit
  printf '%s\n' "repo: $1" "state: state-$1" "build: ${build:-test ! -e broken}" \
    "workloads: [{name: bench, run: '${workload:-cat timings}'}]" "${@:2}" >config.yaml
}

# A wide CSV file in which gemm has a step.
write_timings() {
  local day
  echo commit,date,gemm,memcpy
  for day in {10..29}; do echo "old$day,2022-01-$day,$((day < 20 ? 100 : 150)).$((day % 3)),50.$((day % 4))"; done
}

# on_gpu COMMAND...: with a fake driver. The workload `traced` hands in a trace that a real GPU gave.
on_gpu() { LD_LIBRARY_PATH=$fake_driver CUDA_VISIBLE_DEVICES=0 CULPRIT_TRACER=$here/fakes/traced "$@"; }

## Programs that keep running

# start ARGUMENT...: one at a time. Its output goes to the files started.out and started.err.
start() {
  : >"$work/started.out"
  "$program" "$@" >"$work/started.out" 2>"$work/started.err" &
  started=$!
}

# wait_until COMMAND...
wait_until() {
  local tries
  for ((tries = 0; tries < 1200; ++tries)); do
    if "$@"; then return; fi
    kill -0 "$started" 2>/dev/null || break
    sleep 0.1
  done
  fail "waited in vain for: $*"$'\n'"$(cat "$work/started.err")"
}

# stop NAME: sends SIGTERM, and notes the exit code.
stop() {
  local code=0
  kill "$started" 2>/dev/null || true
  wait "$started" 2>/dev/null || code=$?
  started=
  fact "$1" exit "code=$code"
}

is_done() { [[ $("$program" sql "SELECT state FROM jobs WHERE job = $1" --csv) == *done* ]]; }

serve() {
  start serve --port 0 --json "$@"
  wait_until grep -q '}' "$work/started.out"
  url=$(jq -r .url "$work/started.out")
}

# request NAME ADDRESS [CURL_ARGUMENT...]: notes the status and the content type, and what a JSON body holds.
request() {
  local status type
  answer=$answers/$1.text
  read -r status type < <(curl -qsS --noproxy '*' -o "$answer" -w '%{http_code} %{content_type}\n' "${@:3}" "$url$2")
  type=${type%%;*}
  fact "$1" "/$2" "status=$status" "type=${type,,}"
  [[ $type != application/json ]] || cp "$answer" "$answers/$1.${depth:-shape}"
}

## Notices

# A line for the config. Notices go to a file, unless there is one named `unreachable`.
# shellcheck disable=SC2034
notify='notify: {command: test ! -e unreachable && cat >>notices, report: reports}'

# night NAME [ARGUMENT...]: notes a nightly's result, and the payloads that it delivered.
night() {
  : >notices
  shape "$1" nightly --seed 1 "${@:2}"
  cp notices "$answers/$1-notice.shape"
  fact "$1" delivered "events=$(jq -sc 'map(.event)' notices)"
}
