// RE2's matches for a std::string_view, which the RE2 of Debian 13 does not take.
#pragma once

#include <string_view>

#include <re2/re2.h>

namespace culprit::formats {

template <typename... Groups>
bool full_match(std::string_view text, const RE2& pattern, Groups*... groups) {
  return RE2::FullMatch({text.data(), text.size()}, pattern, groups...);
}

template <typename... Groups>
bool partial_match(std::string_view text, const RE2& pattern, Groups*... groups) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern, groups...);
}

}  // namespace culprit::formats
