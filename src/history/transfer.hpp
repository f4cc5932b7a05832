// Histories in and out.
#pragma once

#include <iosfwd>
#include <string>

#include "exchange/import.hpp"
#include "history/selection.hpp"
#include "model/upkeep.hpp"

namespace culprit::history {

// Reads all of the file before it opens the database, so a bad one changes and creates nothing. A testbed
// in the options that names a stored one is that one.
[[nodiscard]] ImportResult import_history(const config::Config& config, const std::string& file,
                                          exchange::ImportOptions options);

enum class ExportFormat { long_csv, wide_csv, data_js };

void export_history(const db::Database& database, const config::Config& config, const HistoryFilter& filter,
                    ExportFormat format, std::ostream& out);

// The same, into a file that appears or is replaced only once it is whole.
[[nodiscard]] WrittenFile export_history(const db::Database& database, const config::Config& config,
                                         const HistoryFilter& filter, ExportFormat format,
                                         const std::filesystem::path& file);

}  // namespace culprit::history
