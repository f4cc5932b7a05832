# Every key that the release knows. The file is only loaded.
repo: library
branch: main
state: state
suite: {repo: downstream, revision: v2.1, path: benchmarks}
pinned:
  - {name: models, repo: models, revision: v1}
threshold: 2%
confidence: 0.99
jobs: 2
timeout: 1h30m
budget: 6h
explain: always
revert: never
gpu_wait: 30s
metric: [time]
cases:
  "launch/*": {threshold: 10%, mute: true, metric: [time], better: lower}
env: {MODE: fast}
build:
  command: make
  timeout: 12h
  paths: [src]
  incremental: true
  environment: python
  patches: [old.patch]
  older:
    - {before: v2.0, command: make bench}
  compiler_cache: false
  cache_limit: 20 GB
workloads:
  - name: attention
    run: ./bench
    timeout: 5m
    env: {SIZE: large}
    needs_gpu: true
    format: lines
    output: stderr
    filter: --only {regex}
    before: ./start
    ready: ./probe
    ready_timeout: 90s
    after: ./stop
  - name: decode
    run: ./decode
    regex: {pattern: "rate: ([0-9.]+)", unit: tok/s, better: higher, warmup: 1, case: decode}
toolchains:
  - {name: cuda-13.0, env: {CUDACXX: nvcc}}
executor: slurm
slurm: {build: --partition=cpu, run: [--partition=gpu, --exclusive]}
nightly: {schedule: "0 2 * * mon-fri", budget: 6h}
notify:
  command: ./tell
  webhook:
    url: $HOOK
    headers: {Authorization: Bearer $HOOK_TOKEN}
  slack: $SLACK_WEBHOOK
  report: reports
  secrets: [GH_TOKEN, "SMTP_*"]
  timeout: 1m
