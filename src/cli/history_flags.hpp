#pragma once

#include "cli/command.hpp"
#include "history/selection.hpp"

namespace culprit::cli {

// The flags by which history, changes and export pick a part of the history.
void add_filter_flags(const Command& command, history::HistoryFilter& filter);

// --since and --until. `noun` says whose date they bound.
void add_date_flags(const Command& command, const std::string& noun, std::optional<Time>& since,
                    std::optional<Time>& until);

}  // namespace culprit::cli
