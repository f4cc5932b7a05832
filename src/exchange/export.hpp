#pragma once

#include <functional>
#include <iosfwd>

#include "db/transfer.hpp"

namespace culprit::exchange {

using RunVisitor = std::function<void(const db::Commit&, const db::LooseRun&)>;

// Calls its visitor for each run, oldest commit first.
using RunSource = std::function<void(const RunVisitor&)>;

// One row a sample. read_history() gives back every field that the history uses.
void write_long_csv(const RunSource& runs, std::ostream& out);

// One row a commit and one column a case, holding medians. Throws if two series would share a column.
void write_wide_csv(const RunSource& runs, std::ostream& out);

// For github-action-benchmark's page. read_history() gives back the same as for long CSV, less the authors.
void write_data_js(const RunSource& runs, std::ostream& out);

}  // namespace culprit::exchange
