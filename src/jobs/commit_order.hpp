#pragma once

#include <string>
#include <vector>

#include "db/records.hpp"
#include "git/repository.hpp"

namespace culprit::jobs {

// These commits as the history keeps them, each with the depth that puts it after its ancestors, whatever
// their dates say. Nothing is fetched for that.
[[nodiscard]] std::vector<db::Commit> place_commits(const db::Database& database,
                                                    const git::Repository& repository,
                                                    const std::vector<std::string>& hashes);

}  // namespace culprit::jobs
