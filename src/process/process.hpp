#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/duration.hpp"
#include "base/files.hpp"

namespace culprit::process {

using Environment = std::map<std::string, std::string>;

// This process's environment.
[[nodiscard]] Environment current_environment();

// Where a program is on `search_path`, a list like PATH.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name,
                                                                const std::string& search_path);

// The same on this process's PATH.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name);

// This program's own file.
[[nodiscard]] std::filesystem::path own_program();

// A file that comes with a program: beside it in a build folder, or in ../lib/culprit once it is installed.
[[nodiscard]] std::optional<std::filesystem::path> find_companion(
    const std::string& name, const std::filesystem::path& program = own_program());

// The arguments that hand a script to sh.
[[nodiscard]] std::vector<std::string> shell(std::string script);

struct Command {
  std::vector<std::string> arguments;  // the first is a path, or a name on the environment's PATH
  std::filesystem::path folder = ".";
  Environment environment = current_environment();  // all of it: nothing else is inherited
  std::string input;                                // standard input, which then ends
  std::optional<Seconds> timeout;
  std::filesystem::path log;  // if set, both outputs are appended to this file and not kept
  std::size_t output_limit = 256 * mebibyte;
};

enum class Ending { exited, signalled, timed_out, too_much_output, cancelled };

struct Result {
  Ending ending = Ending::exited;
  int code = 0;  // the exit code or the signal
  Seconds elapsed{};
  std::string out;
  std::string err;

  [[nodiscard]] bool ok() const { return ending == Ending::exited && code == 0; }

  // How it ended, to follow the command's name: "exited with code 2", "timed out after 30 s".
  [[nodiscard]] std::string describe() const;
};

// Runs a command to its end, with no terminal and none of our descriptors. Every process that it
// started is gone on return, also those that left its session, and soon after if this process is
// killed. Throws Error if it cannot start, and Interrupted. Safe to call from several threads.
[[nodiscard]] Result run(const Command& command, const std::stop_token& cancel = {});

}  // namespace culprit::process
