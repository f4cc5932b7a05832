// Arithmetic on measured changes.
#pragma once

#include <vector>

#include "config/config.hpp"
#include "jobs/case_name.hpp"
#include "report/results.hpp"

namespace culprit::jobs {

using Changes = std::vector<report::CaseChange>;

[[nodiscard]] double threshold_of(const config::Config& config, const CaseName& name);

[[nodiscard]] Changes with_verdict(Changes changes, report::Verdict verdict);

// The slower and the faster ones.
[[nodiscard]] Changes moved(Changes changes);

[[nodiscard]] report::Direction direction_of(const Changes& cases);

[[nodiscard]] Focus names_of(const Changes& changes);

// Null if none is of that case.
[[nodiscard]] const report::CaseChange* find_case(const Changes& changes, const CaseName& name);

// How far it moved, as the logarithm of a factor. Infinite for a timeout, a failure or a rise from zero.
[[nodiscard]] double size_of(const report::CaseChange& change);

// Both changes together. It is slower or faster only if its interval excludes no change and it reaches the
// threshold; `second` must be one of the two.
[[nodiscard]] report::CaseChange followed_by(report::CaseChange first, const report::CaseChange& second,
                                             double threshold);

[[nodiscard]] report::CaseChange reversed(report::CaseChange change);

// What is still slower or faster of the changes, once the findings are taken out.
[[nodiscard]] Changes left_by(const config::Config& config, Changes changes,
                              const std::vector<report::Finding>& findings);

// Whether `gain` gives back just what `loss` took: the same factor, or, if the case has moved in between, the
// same amount.
[[nodiscard]] bool undoes(const report::CaseChange& gain, const report::CaseChange& loss, double threshold);

}  // namespace culprit::jobs
