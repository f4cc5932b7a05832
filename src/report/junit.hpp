#pragma once

#include <span>
#include <string>

#include "report/results.hpp"

namespace culprit::report {

// JUnit XML with a suite for each comparison and a test for each case. A slower case fails, and one that is
// too noisy to tell is skipped.
[[nodiscard]] std::string to_junit(std::span<const CompareResult> comparisons);

}  // namespace culprit::report
