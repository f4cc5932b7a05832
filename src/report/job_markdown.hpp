#pragma once

#include <string>

#include "wording/job_result.hpp"

namespace culprit::report {

[[nodiscard]] std::string to_markdown(const ExplainResult& result);
[[nodiscard]] std::string to_markdown(const RevisionTable& table);
[[nodiscard]] std::string to_markdown(const NightlyResult& result);
[[nodiscard]] std::string to_markdown(const DoctorResult& result);

// A stored job of any kind as text for an issue, with the command that repeats it.
[[nodiscard]] std::string to_markdown(const JobRecord& record);

}  // namespace culprit::report
