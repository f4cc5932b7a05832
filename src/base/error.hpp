#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace culprit {

// A job cannot go on. The message says what failed, where and with which value; the hint, what to try.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

// An Error for a failed system call: `action`, then the system's words for `error_number`.
[[nodiscard]] Error system_error(const std::string& action, int error_number);

}  // namespace culprit
