#include "lab/environment.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "config/variables.hpp"
#include "lab/jit_caches.hpp"

namespace culprit::lab {

process::Environment inherited_environment(const config::Config& config) {
  auto environment = process::current_environment();
  // Under a git hook these would point a build's git commands at the user's repository.
  for (const auto* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"})
    environment.erase(name);
  std::erase_if(environment,
                [&](const auto& variable) { return config::is_secret(config.notify, variable.first); });
  forget_jit_caches(environment);
  return environment;
}

void set_variables(process::Environment& environment, const config::Variables& variables) {
  const auto before = environment;
  for (const auto& [name, value] : variables) environment[name] = config::expand(value, before);
}

std::string why_not_preloaded(const std::string& library) {
  const auto file = process::find_companion(library);
  if (!file) return library + " is missing from Culprit's installation";
  if (file->native().find_first_of(" :") == std::string::npos) return {};
  return "LD_PRELOAD cannot name " + file->string() + ", as that path has a space or a colon";
}

bool preload(const std::string& library, process::Environment& environment) {
  if (!why_not_preloaded(library).empty()) return false;
  const auto add = [&](const std::string& name, const std::string& item) {
    auto& list = environment[name];
    list += (list.empty() ? "" : ":") + item;
  };
  add("LD_PRELOAD", process::find_companion(library).value());
  // Otherwise a program with AddressSanitizer refuses to start.
  add("ASAN_OPTIONS", "verify_asan_link_order=0");
  return true;
}

void add_python_hook(const std::filesystem::path& folder, const std::string& code,
                     process::Environment& environment) {
  write_file(folder / "sitecustomize.py", code + R"py(
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
hook = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = hook
)py");
  auto& python_path = environment["PYTHONPATH"];
  python_path = folder.string() + (python_path.empty() ? "" : ":" + python_path);
}

std::string compiler_versions(const process::Environment& environment, const std::string& build_command) {
  std::vector<std::string> compilers{"${CC:-cc}", "${CXX:-c++}", "${CUDACXX:-nvcc}"};
  // These are slow to start, so they are asked only if the command names them.
  static const RE2 others(R"((?:^|[\s;&|(=])(gcc|g\+\+|clang\+\+|clang|python3?|pip3?|julia|cargo)(?:\s|$))");
  re2::StringPiece rest(build_command);
  for (std::string name; RE2::FindAndConsume(&rest, others, &name);) compilers.push_back(name);

  std::string script;
  for (const auto& compiler : compilers) script += fmt::format("{} --version; ", compiler);
  const auto said =
      process::run({.arguments = process::shell(script), .environment = environment, .timeout = Seconds(60)});
  static const RE2 version(R"(\d+\.\d+\.\d+)");
  std::vector<std::string> lines;
  for (const auto line : split_lines(said.out)) {
    if (RE2::PartialMatch(std::string(line), version)) lines.emplace_back(line);
  }
  return join(lines, "\n");
}

}  // namespace culprit::lab
