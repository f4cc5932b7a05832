#pragma once

#include <string>

namespace culprit::db {

// A query for the commits table with `position`, which counts from 1 along history.
//
// Commits go by place_of(). Imported ones keep the order of their rows whatever their dates say, or if they
// have none, so each of them counts as no older than any row above it.
inline const std::string ordered_commits = R"(
  SELECT *, row_number() OVER (ORDER BY place, import_order NULLS LAST, id) AS position
  FROM (SELECT *, time * 1000000 + depth AS place FROM main.commits WHERE import_order IS NULL
        UNION ALL
        SELECT *, max(time * 1000000 + depth) OVER (ORDER BY import_order)
        FROM main.commits WHERE import_order IS NOT NULL))";

}  // namespace culprit::db
