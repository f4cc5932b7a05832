// The notices that are about the branch itself, and have no alert.
#pragma once

#include <string>

#include "base/error.hpp"
#include "model/alerts.hpp"
#include "watch/nightly/rewrite.hpp"

namespace culprit::watch {

// `base` is the last head that worked, or empty.
[[nodiscard]] Notice broken_head_notice(const std::string& branch, const std::string& base,
                                        const Error& error);

[[nodiscard]] Notice broken_workload_notice(const std::string& branch, const std::string& head,
                                            const std::string& workload);

// The last head has stopped working, with `error`, and the new one works.
[[nodiscard]] Notice restart_notice(const std::string& branch, const std::string& head, const Error& error);

[[nodiscard]] Notice force_push_notice(const std::string& branch, const std::string& base,
                                       const std::string& head, const Rewrite& rewrite);

// `base` stood in for the head that is `lost`, or is empty.
[[nodiscard]] Notice lost_head_notice(const std::string& branch, const std::string& lost,
                                      const std::string& base, const std::string& head);

[[nodiscard]] Notice unsure_notice(const NightlyResult& night);

[[nodiscard]] Notice stalled_notice(const std::string& branch, long nights, const Error& error);

}  // namespace culprit::watch
