# shellcheck shell=bash
# shellcheck disable=SC2034 # The scripts that source this file use the lists.
# The Debian 12 and Ubuntu 24.04 packages that each task needs, and the function that installs them.

build_packages=(
  g++ make cmake ninja-build pkg-config git
  libboost-dev libboost-filesystem-dev libcli11-dev libcsv-dev libfmt-dev libgit2-dev libpugixml-dev
  libre2-dev libsqlite3-dev libsqlitecpp-dev libutf8proc-dev libxxhash-dev libyaml-cpp-dev nlohmann-json3-dev
  libcpp-httplib-dev libkainjow-mustache-dev libcurl4-openssl-dev rapidjson-dev
  libdw-dev libelf-dev liblz4-dev libzip-dev libzstd-dev
)
test_packages=(ccache libgtest-dev libgmock-dev librapidcheck-dev git-lfs curl jq sqlite3 xxhash python3-dev python3-pip python3-setuptools python3-wheel)
lint_packages=(clang-format-16 clang-tidy-16 shellcheck)
browser_packages=(chromium fonts-liberation)
deb_packages=(dpkg-dev file)
slurm_packages=(slurmctld slurmd slurm-client munge iproute2)

# Installs those of the named packages that are missing.
install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of these yourself: $*" >&2
    return 0
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
