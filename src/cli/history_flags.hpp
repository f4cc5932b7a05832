#pragma once

#include "cli/command.hpp"
#include "jobs/selection.hpp"

namespace culprit::cli {

// The flags by which history, changes and export pick a part of the history.
void add_filter_flags(const Command& command, jobs::HistoryFilter& filter);

// --since and --until. `noun` says whose date they bound.
void add_date_flags(const Command& command, const std::string& noun, std::optional<db::Time>& since,
                    std::optional<db::Time>& until);

}  // namespace culprit::cli
