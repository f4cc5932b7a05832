// What `init` and `doctor` answer.
#pragma once

#include "model/checkup.hpp"
#include "report/page.hpp"

namespace culprit::report {

// A table with a heading, and what its last columns mean. There must be a case.
[[nodiscard]] std::vector<Row> noise_rows(const DoctorResult& result);
[[nodiscard]] std::string noise_legend(const DoctorResult& result);

void draw(Page& page, const InitResult& result);
void draw(Page& page, const DoctorResult& result);

}  // namespace culprit::report
