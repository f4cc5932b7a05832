// The parts of views that several pages share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "db/jobs.hpp"
#include "db/records.hpp"
#include "web/source.hpp"
#include "wording/words.hpp"

namespace culprit::web {

// A list with the view of each item.
View each(const auto& items, const auto& view_of) {
  auto list = View::array();
  for (const auto& item : items) list.push_back(view_of(item));
  return list;
}

// The parts, but for empty and repeated ones, with dots between them.
[[nodiscard]] std::string dotted(const std::vector<std::string>& parts);

// A short hash, or whatever an import called it.
[[nodiscard]] std::string commit_name(const db::Commit& commit);

// "2026-03-14", or nothing.
[[nodiscard]] std::string day_text(const std::optional<Time>& time);

// A fraction as a CSS percentage, without its sign.
[[nodiscard]] std::string css_percent(double fraction);

// A value in the scale's unit, rounded to what a chart can show.
[[nodiscard]] double charted(double value, const Scale& scale);

// A job in one line: its number, its answer, and a badge.
[[nodiscard]] View job_summary(const Source& source, const db::Job& job);

// What status.html shows.
[[nodiscard]] View status_view(const Source& source);

}  // namespace culprit::web
