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
  Program program;
  describe(Command(app, program));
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
  if (!program.chosen)
    throw Error("no command was named", "`culprit --help` lists them, and `culprit demo` shows a bisection");
  return program.chosen();
}

Command Command::subcommand(const char* name, const char* help) const {
  return {*app_->add_subcommand(name, help)->group("Commands"), *program_};
}

void Command::hide() const { app_->group(""); }

Command Command::under(const char* heading) const {
  auto same = *this;
  same.heading_ = heading;
  return same;
}

const std::string& Command::argument(const char* name, const char* help, Need need) const {
  auto& value = keep<std::string>();
  argument(name, value, help, need);
  return value;
}

const bool& Command::flag(const char* name, const char* help) const {
  auto& value = keep<bool>();
  flag(name, value, help);
  return value;
}

const std::string& Command::option(const char* name, const char* value_name, const char* help) const {
  auto& value = keep<std::string>();
  option(name, value_name, value, help);
  return value;
}

void Command::argument(const char* name, std::string& target, const char* help, Need need) const {
  app_->add_option(name, target, help)->type_name("")->required(need == Need::required);
}

void Command::arguments(const char* name, std::vector<std::string>& target, const char* help,
                        Need need) const {
  app_->add_option(name, target, help)->type_name("")->required(need == Need::required);
}

void Command::flag(const char* name, bool& target, const char* help) const {
  app_->add_flag(name, target, help)->group(heading_);
}

void Command::option(const char* name, const char* value_name, const Setter& set, const char* help) const {
  const auto take = [name, set](const CLI::results_t& values) {
    try {
      for (const auto& value : values) set(value);
    } catch (const Error& failure) {
      throw Error(std::string(name) + ": " + failure.what(), failure.hint());
    }
    return true;
  };
  app_->add_option(name, take, help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->group(heading_);
}

void Command::option(const char* name, const char* value_name, std::string& target, const char* help) const {
  option(name, value_name, target, std::identity(), help);
}

void Command::option(const char* name, const char* value_name, std::vector<std::string>& target,
                     const char* help) const {
  option(
      name, value_name, [&target](const std::string& value) { target.push_back(value); }, help);
}

void Command::examples(const std::vector<std::string>& lines) const {
  app_->footer("Examples:\n  " + join(lines, "\n  "));
}

Usage Command::usage() const { return usage_of(*app_); }

void Command::choose(std::function<int()> action) const {
  app_->callback([app = app_, program = program_, action = std::move(action)] {
    if (app->get_subcommands().empty()) program->chosen = action;
  });
}

}  // namespace culprit::cli
