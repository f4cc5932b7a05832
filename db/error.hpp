#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace culprit::db {

// The only exception that this layer raises. The message says what failed; the hint, what to try.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

}  // namespace culprit::db
