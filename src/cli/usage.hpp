// The commands and their options as data, from which the man page and the shells' completions are made.
#pragma once

#include <string>
#include <vector>

namespace culprit::cli {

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

}  // namespace culprit::cli
