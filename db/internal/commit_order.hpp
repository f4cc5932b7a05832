#pragma once

#include <string>

namespace culprit::db {

// A query for the commits table with `position`, which counts from 1 along history.
//
// Commits go by time, then depth. Imported ones keep the order of their rows whatever their dates say, or
// if they have none, so each of them counts as no older than any row above it.
inline const std::string ordered_commits = R"(
  SELECT *, row_number() OVER (ORDER BY place, import_order NULLS LAST, depth, id) AS position
  FROM (SELECT *, time AS place FROM main.commits WHERE import_order IS NULL
        UNION ALL
        SELECT *, max(time) OVER (ORDER BY import_order) FROM main.commits WHERE import_order IS NOT NULL))";

}  // namespace culprit::db
