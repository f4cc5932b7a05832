#include "cli/command.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace culprit::cli {
namespace {

std::string path_to_named_command(const CLI::App& app) {
  const auto named = app.get_subcommands();
  return app.get_name() + (named.empty() ? "" : " " + path_to_named_command(*named.front()));
}

Usage usage_of(const CLI::App& app) {
  Usage usage{app.get_name(), app.get_description()};
  for (const auto* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    auto& list = option->get_positional() ? usage.arguments : usage.options;
    list.push_back({option->get_name(), option->get_type_name(), option->get_description()});
  }
  for (const auto* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) usage.commands.push_back(usage_of(*command));
  }
  return usage;
}

}  // namespace

int Command::run_program(const std::vector<std::string>& arguments,
                         const std::function<void(Command)>& describe) {
  CLI::App app("Finds the commit that made a CUDA library slower.", "culprit");
  app.set_version_flag("--version", "culprit " CULPRIT_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(26);
  std::function<int()> chosen;
  describe(Command(app, chosen));
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& mistake) {
    if (app.get_subcommands().empty() && !arguments.front().starts_with('-')) {
      throw Error("unknown command \"" + arguments.front() + "\"", "`culprit --help` lists the commands");
    }
    throw Error(mistake.what(), "see `" + path_to_named_command(app) + " --help`");
  }
  if (!chosen)
    throw Error("no command was named", "`culprit --help` lists them, and `culprit demo` shows a bisection");
  return chosen();
}

Command Command::subcommand(const std::string& name, const std::string& help) const {
  return {*app_->add_subcommand(name, help)->group("Commands"), *chosen_};
}

void Command::hide() const { app_->group(""); }

Command Command::under(const std::string& heading) const {
  auto same = *this;
  same.heading_ = heading;
  return same;
}

void Command::argument(const std::string& name, std::string& target, const std::string& help,
                       Need need) const {
  app_->add_option(name, target, help)->type_name("")->required(need == Need::required);
}

void Command::arguments(const std::string& name, std::vector<std::string>& target, const std::string& help,
                        Need need) const {
  app_->add_option(name, target, help)->type_name("")->required(need == Need::required);
}

void Command::flag(const std::string& name, bool& target, const std::string& help) const {
  app_->add_flag(name, target, help)->group(heading_);
}

void Command::option(const std::string& name, const std::string& value_name, const Setter& set,
                     const std::string& help) const {
  const auto take = [name, set](const CLI::results_t& values) {
    try {
      for (const auto& value : values) set(value);
    } catch (const Error& failure) {
      throw Error(name + ": " + failure.what(), failure.hint());
    }
    return true;
  };
  app_->add_option(name, take, help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->group(heading_);
}

void Command::option(const std::string& name, const std::string& value_name, std::string& target,
                     const std::string& help) const {
  option(
      name, value_name, [&target](const std::string& value) { target = value; }, help);
}

void Command::option(const std::string& name, const std::string& value_name, std::vector<std::string>& target,
                     const std::string& help) const {
  option(
      name, value_name, [&target](const std::string& value) { target.push_back(value); }, help);
}

void Command::examples(const std::vector<std::string>& lines) const {
  app_->footer("Examples:\n  " + join(lines, "\n  "));
}

Usage Command::usage() const { return usage_of(*app_); }

void Command::on_run(std::function<int()> action) const {
  app_->callback([app = app_, chosen = chosen_, action = std::move(action)] {
    if (app->get_subcommands().empty()) *chosen = action;
  });
}

}  // namespace culprit::cli
