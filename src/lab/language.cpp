#include "lab/language.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "lab/jit_caches.hpp"

namespace culprit::lab {
namespace {

using config::Language;

// --system-site-packages would miss PyTorch where the user's python3 is itself in a venv, so a .pth file
// names its folders. The shared pip and pytest would run the shared interpreter, so the venv gets its own.
constexpr auto python_setup = R"sh(
if [ ! -e "$CULPRIT_PREFIX/pyvenv.cfg" ]; then
  shared=$(python3 -c 'import site
for folder in [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages():
    print(f"import site; site.addsitedir({folder!r})")')
  python3 -m venv --without-pip "$CULPRIT_PREFIX"
  for own in "$CULPRIT_PREFIX"/lib/python*/site-packages; do printf '%s\n' "$shared" >"$own/zz-shared.pth"; done
  for tool in pip pip3 pytest; do
    printf '#!/usr/bin/env python\nimport runpy\nrunpy.run_module("%s", run_name="__main__", alter_sys=True)\n' \
      "${tool%3}" >"$CULPRIT_PREFIX/bin/$tool"
    chmod +x "$CULPRIT_PREFIX/bin/$tool"
  done
fi)sh";

constexpr auto python_versions = R"sh(python3 -c 'import importlib.metadata as m, platform
print("Python", platform.python_version())
for name in "torch", "triton", "jaxlib", "tensorflow", "numpy":
    for found in m.distributions(name=name):
        print(name, found.version)')sh";

// Downloads go to the shared depot. The suite's Project.toml names what the benchmarks need besides.
constexpr auto julia_setup = R"sh(julia --startup-file=no -e 'using Pkg, TOML
Pkg.develop(path=pwd())
suite = ENV["CULPRIT_SUITE"]
if isfile(joinpath(suite, "Project.toml")) && !isempty(suite)
    project = TOML.parsefile(joinpath(suite, "Project.toml"))
    haskey(project, "uuid") && Pkg.develop(path=suite)
    wanted = setdiff(keys(get(project, "deps", Dict())), keys(Pkg.project().dependencies))
    isempty(wanted) || Pkg.add(collect(wanted))
end
Pkg.instantiate()')sh";

// Packages that do not depend on the revision are precompiled once, into the shared depot. The rest go to the
// revision's own: a depot keeps only ten images of a package, and a run would have to make an evicted one
// again.
constexpr auto julia_precompile =
    R"sh(JULIA_DEPOT_PATH=${JULIA_DEPOT_PATH#*:} julia --startup-file=no -e 'using Pkg
known = Pkg.dependencies()
moves(id) = startswith(known[id].source, dirname(pwd())) || any(moves, values(known[id].dependencies))
for (id, package) in known
    (VERSION < v"1.10" || moves(id) || startswith(package.source, Sys.STDLIB)) && continue
    Base.isprecompiled(Base.PkgId(id, package.name)) || Base.compilecache(Base.PkgId(id, package.name))
end'
julia --startup-file=no -e 'using Pkg; Pkg.precompile(strict=true)')sh";

}  // namespace

std::string within_environment(Language language, const std::string& command) {
  if (language == Language::none) return command;
  // The command gets a shell of its own, which has not yet looked up python3.
  const auto own_shell = "sh -c " + shell_quote(command);
  if (language == Language::python) return fmt::format("set -e{}\n{}", python_setup, own_shell);
  return fmt::format(
      "set -e\n(\nexport JULIA_DEPOT_PATH=\"${{JULIA_DEPOT_PATH#*:}}\" "
      "JULIA_PKG_PRECOMPILE_AUTO=0\n{}\n{}\n)\n{}",
      julia_setup, own_shell, julia_precompile);
}

void activate(Language language, const std::filesystem::path& prefix, process::Environment& environment) {
  use_own_jit_caches(prefix, environment);
  if (language == Language::python) {
    environment["VIRTUAL_ENV"] = prefix;
    environment["PATH"] = (prefix / "bin").string() + ":" + environment["PATH"];
  } else if (language == Language::julia) {
    // An empty entry stands for the depots that come with Julia, but since 1.11 not for the user's.
    const auto shared = environment["JULIA_DEPOT_PATH"];
    environment["JULIA_DEPOT_PATH"] =
        (prefix / "depot").string() + ":" +
        (shared.empty() ? (config::home_folder() / ".julia:").string() : shared);
    environment["JULIA_PROJECT"] = prefix;
  }
}

std::string shared_versions(Language language, const process::Environment& environment) {
  if (language == Language::none) return {};
  const auto* script = language == Language::python ? python_versions : "julia --version";
  const auto said = process::run({.arguments = process::shell(script),
                                  .folder = "/",
                                  .environment = environment,
                                  .timeout = Seconds(60)});
  return "\n" + std::string(trim(said.out));
}

}  // namespace culprit::lab
