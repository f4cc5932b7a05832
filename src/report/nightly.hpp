// What a night has to say.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/alerts.hpp"
#include "report/alerts.hpp"
#include "report/job_record.hpp"

namespace culprit::report {

void draw(Page& page, const Notice& notice);
void draw(Page& page, const NightlyResult& result);

[[nodiscard]] std::string to_markdown(const Notice& notice);

}  // namespace culprit::report
