#pragma once

#include <set>
#include <string>
#include <vector>

#include "db/records.hpp"
#include "git/repository.hpp"

namespace culprit::history {

// These commits as the history keeps them, each with the depth that puts it after its ancestors, whatever
// their dates say. Nothing is fetched for that. The stored depths of the `placed` commits came from here,
// which spares walking their ancestors again.
[[nodiscard]] std::vector<db::Commit> place_commits(const db::Database& database,
                                                    const git::Repository& repository,
                                                    const std::vector<std::string>& hashes,
                                                    const std::set<std::string>& placed = {});

}  // namespace culprit::history
