// Several revisions against a first one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/results.hpp"
#include "report/page.hpp"

namespace culprit::report {

// "main@cuda-13.0: geometric mean +4.1%".
[[nodiscard]] std::string column_title(const RevisionColumn& column);

// The heading, a row for each case, and the geometric means. Tones repeat what the marks say.
[[nodiscard]] std::vector<Row> rows_of(const RevisionTable& table);

inline constexpr const char* table_legend = "~ marks a change within the threshold, ? one that is not sure.";

void draw(Page& page, const RevisionTable& table);

}  // namespace culprit::report
