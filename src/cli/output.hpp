#pragma once

#include <cstdio>
#include <string_view>

#include "report/page.hpp"
#include "wording/json.hpp"

namespace culprit::cli {

// Writes to standard output. Throws if that fails, as on a full disk.
void print(std::string_view text);

// Writes a result as JSON, or through its report::draw().
template <typename Result>
void print_result(const Result& result, bool as_json) {
  if (as_json) return print(to_json(result));
  report::Page page(report::wants_colour(stdout));
  draw(page, result);
  print(page.text());
}

}  // namespace culprit::cli
