#pragma once

#include <cstdio>
#include <string_view>

#include "report/results.hpp"
#include "report/terminal.hpp"
#include "wording/json.hpp"

namespace culprit::cli {

// Writes to standard output. Throws if that fails, as on a full disk.
void print(std::string_view text);

// Writes to standard error.
void say(const report::Document& document);

// Writes a result as JSON, or as its report::document_of().
template <typename Result>
void print_result(const Result& result, bool as_json) {
  print(as_json ? to_json(result) : report::to_terminal(report::document_of(result), stdout));
}

}  // namespace culprit::cli
