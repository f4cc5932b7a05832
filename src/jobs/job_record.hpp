#pragma once

#include <string>

#include "db/database.hpp"
#include "report/job_record.hpp"

namespace culprit::jobs {

// The job with this number, or the latest for an empty text. Throws if there is none.
[[nodiscard]] report::JobRecord job_record(const db::Database& database, const std::string& number);

}  // namespace culprit::jobs
