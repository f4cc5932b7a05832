#pragma once

#include <string>

#include <gmock/gmock.h>

#include "base/error.hpp"

namespace culprit::test {

// Matches a callable that throws an Error whose message and hint hold these words.
inline auto fails_with(const std::string& message, const std::string& hint = {}) {
  using testing::HasSubstr;
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::what, HasSubstr(message)),
                                               testing::Property(&Error::hint, HasSubstr(hint))));
}

}  // namespace culprit::test
