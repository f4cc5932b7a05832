#include <charconv>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "engine/workspace.hpp"
#include "history/state.hpp"
#include "report/written_pages.hpp"
#include "web/server.hpp"

namespace culprit::cli {
namespace {

struct ServeOptions {
  Settings settings;
  web::ServerOptions server;
};

int read_port(const std::string& text) {
  std::uint16_t port = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), port);
  if (failure != std::errc{} || end != text.data() + text.size())
    throw Error("\"" + text + "\" is not a port from 0 to 65535");
  return port;
}

}  // namespace

void add_serve(const Command& program) {
  const auto options = std::make_shared<ServeOptions>();
  auto& server = options->server;
  const auto command = program.subcommand("serve", "Show the web pages live, and JSON under /api/");
  command.option(
      "--port", "N", [&server](const std::string& text) { server.port = read_port(text); },
      "Default: 8377; 0 for any that is free");
  command.option("--bind", "ADDRESS", server.address, "Default: 127.0.0.1. There is no login");
  command.option("--allow-host", "NAME", server.hosts, "A name of this server besides localhost");
  options->settings.add_place_flags(command);
  command.examples({"culprit serve", "culprit serve --bind 0.0.0.0 --allow-host bench.example.org"});
  command.on_run([options] {
    if (options->server.address.empty()) throw Error("--bind: the address is empty");
    const auto config = options->settings.config();
    // A damaged database is an error now, and not only on the first page.
    std::ignore = db::Database::open_read_only(history::database_file(config));
    catch_interrupts();
    web::serve(config, options->server,
               [&](const std::string& url) { print_result(ServedPages{url}, options->settings.json()); });
    return exit_code::ok;
  });
}

}  // namespace culprit::cli
