# shellcheck shell=bash disable=SC2154
# The flags and config keys, the queue, and the commands that measure nothing.

plain help --help
mapfile -t commands < <(sed -n '/^Commands:/,$s/^  \([a-z]\+\) .*/\1/p' "$answer")
fact help commands "${commands[@]}"
for command in '' "${commands[@]}" 'alerts accept' 'jobs cancel'; do
  read -ra words <<<"$command"
  plain "help-${command// /-}" "${words[@]}" --help
  # A flag that takes a value is followed by one space and the value's name.
  mapfile -t flags < <(sed -nE 's/^  (-[-a-z,]+) [A-Z].*/\1:value/p; t; s/^  (-[-a-z,]+)( .*|$)/\1:alone/p' "$answer" | tr , '\n')
  fact "help-${command// /-}" flags "${flags[@]}"
done
plain version --version
plain manual manual
for shell in bash zsh; do plain "completion-$shell" completion "$shell"; done
plain unknown-command bisekt
shape unknown-flag bisect --treshold 2

cp "$here/every-key.yaml" .
shape every-key jobs --config every-key.yaml
printf '%s\n' 'repo: none' 'suite: home' 'build: make' 'metric: time' 'toolchains: [one]' 'executor: local' \
  'workloads: [{run: ./bench, regex: "took ([0-9.]+)"}]' "notify: {webhook: \$HOOK}" >short-forms.yaml
shape short-forms jobs --config short-forms.yaml
echo 'treshold: 2%' >misspelt.yaml
shape unknown-key jobs --config misspelt.yaml

printf '%s\n' 'attention 100.0 us' 'decode 250.0 tok/s' >output.txt
shape parse parse output.txt
shape parse-regex parse output.txt --regex 'decode (?P<value>[0-9.]+)' --unit tok/s --better higher
shape parse-missing parse missing.txt

# The demo's commits follow its sources, so their hashes are no promise. Its make is a fake whose suite never changes.
types demo-sample demo --cpu --no-bisect --dir demo
types demo demo --cpu --dir demo

repository library
timed 100.0 50.00 'CMakeLists.txt=project(library)'
timed 150.0
idle 1
shape init init --run 'cat timings' --config ../written.yaml
shape init-again init --config ../written.yaml
configure library 'branch: main'
shape unknown-revision bisect nowhere main
shape no-such-job show 99
shape queued bisect main~2 main --seed 1 --queue
shape queued-behind bisect main~2 main~1 --seed 1 --queue
shape queued-shown show 1
shape cancelled jobs cancel 2
shape unfinished jobs --unfinished
start daemon --schedule @yearly
wait_until is_done 1
stop daemon
shape done-by-daemon show 1
shape jobs jobs --all
shape cancel-finished jobs cancel 1
