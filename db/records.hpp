#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "db/database.hpp"
#include "model/fields.hpp"

namespace culprit::db {

struct Commit {
  std::string hash;
  std::string subject;
  std::string author;
  std::optional<Time> time;  // The committer's.
  // How many microseconds after its time it stands in the history, so as to follow its ancestors, even
  // those of the same second or a later one.
  std::int64_t depth = 0;

  bool operator==(const Commit&) const = default;

  CULPRIT_FIELDS(hash, subject, author, time, depth)
};

}  // namespace culprit::db
