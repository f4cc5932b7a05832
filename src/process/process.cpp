#include "process/process.hpp"

#include <cstdlib>
#include <cstring>
#include <sstream>

#include <fmt/core.h>
#include <unistd.h>

#include "process/child.hpp"

namespace culprit::process {

namespace fs = std::filesystem;

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto equals = text.find('=');
    if (equals != std::string_view::npos)
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

std::optional<fs::path> find_program(const std::string& name, const std::string& search_path) {
  std::istringstream folders(search_path.empty() ? "/usr/local/bin:/usr/bin:/bin" : search_path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto file = fs::path(folder) / name;
    if (::access(file.c_str(), X_OK) == 0 && !fs::is_directory(file)) return fs::absolute(file);
  }
  return {};
}

std::optional<fs::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  return find_program(name, path != nullptr ? path : "");
}

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

std::optional<fs::path> find_companion(const std::string& name, const fs::path& program) {
  for (const auto* folder : {".", "../lib/culprit"}) {
    std::error_code missing;
    if (auto found = fs::canonical(program.parent_path() / folder / name, missing); !missing) return found;
  }
  return {};
}

std::vector<std::string> shell(std::string script) { return {"/bin/sh", "-c", std::move(script)}; }

std::string Result::describe() const {
  switch (ending) {
    case Ending::exited:
      return fmt::format("exited with code {}", code);
    case Ending::signalled:
      return fmt::format("was killed by signal {} ({})", code,
                         ::sigdescr_np(code) ? ::sigdescr_np(code) : "?");
    case Ending::timed_out:
      return "timed out after " + format_duration(elapsed);
    case Ending::too_much_output:
      return "printed more than the limit allows";
    case Ending::cancelled:
      break;
  }
  return "was cancelled";
}

Result run(const Command& command, const std::stop_token& cancel) {
  return Child(command, Leftovers::end).wait(cancel);
}

}  // namespace culprit::process
