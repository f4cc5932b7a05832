// After a force-push, git may prune the last head before the next night can compare with it.
#pragma once

#include <string>
#include <vector>

#include "git/repository.hpp"
#include "model/watch.hpp"
#include "watch/nightly/alert_book.hpp"

namespace culprit::watch {

// If the last head is gone, takes the watch back to the newest earlier one that `head` descends from, or else
// to its first night. Drops the anchors that are gone.
void step_back(Watch& watch, const git::Repository& repository, const std::string& head);

// Settles the alerts of the lost nights whose culprits are gone, before tonight's `moves` are entered. A new
// culprit with the same subject takes its alert over. Any other alert closes, for tonight's base is from
// before it, and what is slower than the base gets an alert of its own.
void settle_lost_culprits(AlertBook& book, const git::Repository& repository,
                          const std::vector<TrackedAlert>& standing, const std::vector<Move>& moves,
                          const NightlyResult& night, const std::vector<std::string>& lost_heads);

}  // namespace culprit::watch
