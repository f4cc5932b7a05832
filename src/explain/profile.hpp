// Which host functions gained time, from profiles of equally many runs of two revisions.
#pragma once

#include <optional>
#include <vector>

#include "explain/diagnosis.hpp"
#include "model/profile.hpp"

namespace culprit::explain {

struct SlowerFunction {
  HostFunction function;  // as it is after
  double before = 0;      // its seconds
  double share = 0;
};

[[nodiscard]] double seconds_in(const Profile& profile);

// Those whose time grew by more than the luck of sampling explains, each with its share of what they all
// gained, the greatest first.
[[nodiscard]] std::vector<SlowerFunction> slower_functions(const Profile& before, const Profile& after);

// The function in which most of the runs' time went, if there is one, with that as its share.
[[nodiscard]] std::optional<SlowerFunction> busiest_function(const Profile& profile);

// The profile of a benchmark that runs for a fixed time, as if it had done the work of `other`, beside which
// it is `ratio` times as slow.
[[nodiscard]] Profile of_equal_work(Profile profile, const Profile& other, double ratio);

// Those that gained enough to account for the slowdown, with their shares of that.
[[nodiscard]] std::vector<SlowerFunction> functions_to_blame(const Profile& before, const Profile& after,
                                                             const Slowdown& slowdown);

// `file` may be empty.
[[nodiscard]] culprit::Cause to_report(const SlowerFunction& slower, const std::string& file, long runs);

}  // namespace culprit::explain
