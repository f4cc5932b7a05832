#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "config/config.hpp"

namespace culprit::cli {

// The flags that several commands share, and the config that they override. It must outlive the command.
class Settings {
 public:
  // --json, --config, --repo and --state.
  void add_place_flags(const Command& command);

  // Those, and all that say how to build, run, read and judge.
  void add_measuring_flags(const Command& command);

  // Reads the config file, if there is one, and lets the flags override it.
  [[nodiscard]] config::Config config() const;

  [[nodiscard]] bool json() const { return json_; }

 private:
  template <typename Read, typename Apply>
  [[nodiscard]] Command::Setter overriding(Read read, Apply apply);

  void add_workload_flags(const Command& command);
  void add_reading_flags(const Command& command);
  void add_judging_flags(const Command& command);

  bool json_ = false;
  std::string config_file_;
  std::vector<std::string> runs_;
  std::vector<std::string> metrics_;
  std::vector<std::function<void(config::Config&)>> overrides_;
};

}  // namespace culprit::cli
