// The commands that show what is stored: a job, or the web pages.
#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/job_output.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "config/values.hpp"
#include "history/job_record.hpp"
#include "web/server.hpp"
#include "web/site.hpp"

namespace culprit::cli {
namespace {

int read_port(const std::string& text) {
  if (const auto port = config::parse_integer<std::uint16_t>(text)) return *port;
  throw Error("\"" + text + "\" is not a port from 0 to 65535");
}

}  // namespace

void add_show(const Command& program) {
  const auto command = program.subcommand("show", "Show a job's answer and its evidence");
  const auto& job =
      command.argument("JOB", "The job's number (default: the latest)", Command::Need::optional);
  auto& output = command.keep<JobOutput>();
  output.add_flags(command);
  const auto& settings = place_settings(command);
  command.examples({"culprit show 17 --html job-17.html", "culprit show 17 --markdown"});
  command.on_run([&] {
    output.check(settings);
    const auto config = settings.config();
    output.write(history::job_record(read_database(config), job), config, settings);
  });
}

void add_report(const Command& program) {
  const auto command = program.subcommand("report", "Write the web pages as files");
  const auto& folder = command.option("--out", "DIR", "The folder to write them to");
  const auto& settings = place_settings(command);
  command.examples({"culprit report --out public"});
  command.on_run([&] {
    if (folder.empty()) throw Error("no folder is named for the pages", "pass --out DIR");
    print_result(web::write_pages(settings.config(), folder), settings.json());
  });
}

void add_serve(const Command& program) {
  const auto command = program.subcommand("serve", "Show the web pages live, and JSON under /api/");
  auto& server = command.keep<web::ServerOptions>();
  command.option("--port", "N", server.port, read_port, "Default: 8377; 0 for any that is free");
  command.option("--bind", "ADDRESS", server.address, "Default: 127.0.0.1. There is no login");
  command.option("--allow-host", "NAME", server.hosts, "A name of this server besides localhost");
  const auto& settings = place_settings(command);
  command.examples({"culprit serve", "culprit serve --bind 0.0.0.0 --allow-host bench.example.org"});
  command.on_run([&] {
    if (server.address.empty()) throw Error("--bind: the address is empty");
    const auto config = settings.config();
    // A damaged database is an error now, and not only on the first page.
    std::ignore = read_database(config);
    catch_interrupts();
    web::serve(config, server,
               [&](const std::string& url) { print_result(ServedPages{url}, settings.json()); });
  });
}

}  // namespace culprit::cli
