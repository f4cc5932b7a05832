# Times this repository's kernels/ with its suite, on a GPU: culprit compare main WORKTREE
suite: workloads
threshold: 2%
cases:
  # The host's clock times these two, and their processes differ the most.
  chain: {threshold: 3%}
  download: {threshold: 50%}
build:
  # make cannot name a file in a folder with spaces, but it can through a link.
  command: ln -sfn "$CULPRIT_SUITE" suite && make -j$(nproc) -f suite/Makefile
  paths: [kernels]
workloads:
  - name: kernels
    run: build/cuda/suite
    filter: "{names}"
    needs_gpu: true
    timeout: 1m
