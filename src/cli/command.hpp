#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/usage.hpp"

namespace CLI {
class App;
}

namespace culprit::cli {

namespace exit_code {
inline constexpr int ok = 0;
inline constexpr int no_change = 1;   // of bisect
inline constexpr int regression = 1;  // of compare and nightly
inline constexpr int error = 2;
inline constexpr int unsure = 3;
}  // namespace exit_code

// What a command takes and does. It keeps CLI11, which is slow to compile, to one source file.
class Command {
 public:
  using Setter = std::function<void(const std::string&)>;
  enum class Need { required, optional };

  // Describes the program, parses its arguments and runs the command that they name.
  // Returns that one's exit code. A mistake in the arguments is an Error.
  static int run_program(const std::vector<std::string>& arguments,
                         const std::function<void(Command)>& describe);

  [[nodiscard]] Command subcommand(const std::string& name, const std::string& help) const;

  // Leaves a command that only Culprit itself calls out of the help.
  void hide() const;

  // The same command, whose further options stand under this heading in its help.
  [[nodiscard]] Command under(const std::string& heading) const;

  void argument(const std::string& name, std::string& target, const std::string& help,
                Need need = Need::required) const;
  void arguments(const std::string& name, std::vector<std::string>& target, const std::string& help,
                 Need need = Need::optional) const;
  void flag(const std::string& name, bool& target, const std::string& help) const;

  // `set` is called each time that the option is given. An Error from it gets the option's name in front.
  void option(const std::string& name, const std::string& value_name, const Setter& set,
              const std::string& help) const;
  void option(const std::string& name, const std::string& value_name, std::string& target,
              const std::string& help) const;
  void option(const std::string& name, const std::string& value_name, std::vector<std::string>& target,
              const std::string& help) const;

  // Closes the command's help.
  void examples(const std::vector<std::string>& lines) const;

  // `action` returns the exit code. It does not run if a subcommand of this one was named.
  void on_run(std::function<int()> action) const;

  [[nodiscard]] Usage usage() const;

 private:
  Command(CLI::App& app, std::function<int()>& chosen) : app_(&app), chosen_(&chosen) {}

  CLI::App* app_;
  std::function<int()>* chosen_;
  std::string heading_ = "Options";
};

}  // namespace culprit::cli
