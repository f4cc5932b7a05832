#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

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

// The commands and their options as data, from which the man page and the shells' completions are made.
struct Usage {
  struct Option {
    std::string name;   // "--state", or "GOOD" for an argument
    std::string value;  // "DIR", or empty for a flag or an argument
    std::string help;
  };

  std::string name;
  std::string help;
  std::vector<Option> arguments;
  std::vector<Option> options;
  std::vector<Usage> commands;
};

// What a command takes and does. It keeps CLI11, which is slow to compile, to one source file.
class Command {
 public:
  using Setter = std::function<void(const std::string&)>;
  enum class Need { required, optional };

  // Describes the program, parses its arguments and runs the command that they name.
  // Returns that one's exit code. A mistake in the arguments is an Error.
  static int run_program(const std::vector<std::string>& arguments,
                         const std::function<void(Command)>& describe);

  [[nodiscard]] Command subcommand(const char* name, const char* help) const;

  // Leaves a command that only Culprit itself calls out of the help.
  void hide() const;

  // The same command, whose further options stand under this heading in its help.
  [[nodiscard]] Command under(const char* heading) const;

  // A value that lives as long as the program, for options to fill and the action to read.
  template <typename Value>
  [[nodiscard]] Value& keep(Value first = {}) const {
    const auto kept = std::make_shared<Value>(std::move(first));
    program_->kept.push_back(kept);
    return *kept;
  }

  // These return a kept value, which is filled by the time that the action runs.
  [[nodiscard]] const std::string& argument(const char* name, const char* help,
                                            Need need = Need::required) const;
  [[nodiscard]] const bool& flag(const char* name, const char* help) const;
  [[nodiscard]] const std::string& option(const char* name, const char* value_name, const char* help) const;

  // These fill a part of one.
  void argument(const char* name, std::string& target, const char* help, Need need = Need::required) const;
  void arguments(const char* name, std::vector<std::string>& target, const char* help,
                 Need need = Need::optional) const;
  void flag(const char* name, bool& target, const char* help) const;

  // `set` is called each time that the option is given. An Error from it gets the option's name in front.
  void option(const char* name, const char* value_name, const Setter& set, const char* help) const;
  void option(const char* name, const char* value_name, std::string& target, const char* help) const;
  void option(const char* name, const char* value_name, std::vector<std::string>& target,
              const char* help) const;
  template <typename Target, typename Read>
  void option(const char* name, const char* value_name, Target& target, Read read, const char* help) const {
    const Setter set = [&target, read](const std::string& text) { target = read(text); };
    option(name, value_name, set, help);
  }

  // Closes the command's help.
  void examples(const std::vector<std::string>& lines) const;

  // `action` returns the exit code, or else nothing. It does not run if a subcommand of this one was named.
  void on_run(auto action) const {
    if constexpr (std::is_void_v<decltype(action())>) {
      choose([action] {
        action();
        return exit_code::ok;
      });
    } else {
      choose(action);
    }
  }

  [[nodiscard]] Usage usage() const;

 private:
  struct Program {
    std::function<int()> chosen;
    std::vector<std::shared_ptr<void>> kept;
  };

  Command(CLI::App& app, Program& program) : app_(&app), program_(&program) {}
  void choose(std::function<int()> action) const;

  CLI::App* app_;
  Program* program_;
  std::string heading_ = "Options";
};

}  // namespace culprit::cli
