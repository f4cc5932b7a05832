#include "lab/gc.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "config/values.hpp"
#include "report/cache.hpp"

namespace culprit::cli {
namespace {

struct GcOptions {
  Settings settings;
  std::optional<std::uintmax_t> limit_bytes;
  bool all = false;
};

}  // namespace

void add_gc(const Command& program) {
  const auto options = std::make_shared<GcOptions>();
  const auto command = program.subcommand("gc", "Show the kept builds, and trim them to their limit");
  command.option(
      "--limit", "SIZE",
      [options](const std::string& text) { options->limit_bytes = config::read_bytes(text); },
      "Keep this much (default: build.cache_limit)");
  command.flag("--all", options->all, "Keep only what a running job holds");
  options->settings.add_place_flags(command);
  command.on_run([options] {
    auto config = options->settings.config();
    auto& limit = config.build.cache_limit_bytes;
    limit = options->all ? 0 : options->limit_bytes.value_or(limit);
    print_result(lab::trim_builds(config), options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli
