// Where each page lies, from the top of a report or of the server. People keep links, so these never change.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "db/history.hpp"

namespace culprit::web {

inline constexpr const char* overview_address = "index.html";
inline constexpr const char* status_address = "status.html";  // the part of the overview that is polled
inline constexpr const char* jobs_address = "jobs.html";

[[nodiscard]] std::string job_address(db::Id job);
[[nodiscard]] std::optional<db::Id> job_at(const std::string& address);

// "cases/attention-f16-5d20c8e0b7e4.html", whatever the case's name holds.
[[nodiscard]] std::string case_address(const db::Series& series);

// "../" for each folder of an address.
[[nodiscard]] std::string way_to_root(std::string_view address);

// Any text as a value in a URL.
[[nodiscard]] std::string url_encoded(std::string_view text);

}  // namespace culprit::web
