#pragma once

#include <string>

#include "db/jobs.hpp"
#include "model/jobs.hpp"

namespace culprit::history {

// Throws if there is none.
[[nodiscard]] db::Job numbered_job(const db::Database& database, const std::string& number);

// Of that job, or of the latest for an empty text.
[[nodiscard]] JobRecord job_record(const db::Database& database, const std::string& number);

}  // namespace culprit::history
