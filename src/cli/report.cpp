#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "web/site.hpp"

namespace culprit::cli {
namespace {

struct ReportOptions {
  Settings settings;
  std::string folder;
};

}  // namespace

void add_report(const Command& program) {
  const auto options = std::make_shared<ReportOptions>();
  const auto command = program.subcommand("report", "Write the web pages as files");
  command.option("--out", "DIR", options->folder, "The folder to write them to");
  options->settings.add_place_flags(command);
  command.examples({"culprit report --out public"});
  command.on_run([options] {
    if (options->folder.empty()) throw Error("no folder is named for the pages", "pass --out DIR");
    print_result(web::write_pages(options->settings.config(), options->folder), options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli
