# shellcheck shell=bash
# shellcheck disable=SC2154 # packages.sh has the list.
# Node and the tools of scripts/node, which check and test the web pages. Source packages.sh first.

node_tools=$PWD/scripts/node/node_modules

install_node_tools() {
  # Debian's packages conflict with a Node from elsewhere, so they are installed only where there is none.
  command -v node >/dev/null || install_packages nodejs
  command -v npm >/dev/null || install_packages npm
  [[ $node_tools/.package-lock.json -nt scripts/node/package-lock.json ]] ||
    (cd scripts/node && npm ci --ignore-scripts --no-audit --no-fund >&2)
}

# Sets what the scripts of tests/web/browser need.
prepare_browser() {
  [[ -n ${CULPRIT:-} ]] || scripts/build
  [[ -n ${CHROMIUM:-} ]] || command -v chromium >/dev/null || install_packages "${browser_packages[@]}"
  install_node_tools
  CULPRIT=$(realpath "${CULPRIT:-build/release/culprit}")
  CHROMIUM=${CHROMIUM:-$(command -v chromium)}
  export CULPRIT CHROMIUM NODE_PATH=$node_tools
}

# Layout, types and lint of all the JavaScript, and that the committed uPlot is its package's.
check_javascript() {
  local status=0 file project
  install_node_tools || return 1
  echo "prettier, tsc, eslint: the pages and their tests"
  "$node_tools/.bin/prettier" --check --log-level warn --print-width 110 \
    src/web/scripts src/web/styles tests/web/browser scripts/node/eslint.config.js || status=1
  for project in pages tests; do
    "$node_tools/.bin/tsc" --project "scripts/node/tsconfig.$project.json" || status=1
  done
  "$node_tools/.bin/eslint" --config scripts/node/eslint.config.js --max-warnings 0 \
    src/web/scripts tests/web/browser scripts/node/eslint.config.js || status=1
  for file in dist/uPlot.iife.min.js dist/uPlot.min.css LICENSE; do
    cmp "$node_tools/uplot/$file" "src/web/third_party/uplot/${file#dist/}" || status=1
  done
  return "$status"
}
