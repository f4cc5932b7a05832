#include "cli/output.hpp"

#include <cerrno>

#include "base/error.hpp"

namespace culprit::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw system_error("cannot write the result", errno);
  }
}

void say(const report::Document& document) {
  std::fputs(report::to_terminal(document, stderr).c_str(), stderr);
}

}  // namespace culprit::cli
