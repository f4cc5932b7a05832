#pragma once

#include <string>

#include "model/results.hpp"

namespace culprit::report {

// JUnit XML with a suite for each comparison and a test for each case. A slower case fails, and one that is
// too noisy to tell is skipped.
[[nodiscard]] std::string to_junit(const CompareResult& result);
[[nodiscard]] std::string to_junit(const RevisionTable& table);

}  // namespace culprit::report
