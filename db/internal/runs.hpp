#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "db/internal/connection.hpp"
#include "db/records.hpp"

// How runs, and the rows that they share, are written and read. Call these inside a transaction.
namespace culprit::db {

template <>
inline constexpr std::array<std::string_view, 3> stored_names<RunStatus>{"ok", "crashed", "timed_out"};
template <>
inline constexpr std::array<std::string_view, 4> stored_names<Note::Kind>{"remark", "failed", "unread",
                                                                          "rounded"};

// The condition under which a row of the runs table is part of the history.
inline const std::string in_history = "(status = 'ok' AND NOT private AND NOT dropped)";

// Each finds its row, or adds it.
[[nodiscard]] Id testbed_id(Connection& connection, const Testbed& testbed);
[[nodiscard]] Id commit_id(Connection& connection, const std::string& hash);

[[nodiscard]] Id insert_step(Connection& connection, std::optional<Id> job, const std::string& stage,
                             Time time, std::optional<Id> testbed);

void insert_run(Connection& connection, Id step, Id testbed, const Run& run);

[[nodiscard]] Run read_run(Connection& connection, Id id);

// Every run's samples of one stored series, oldest run first. `visit` may reorder them.
void for_each_reading(Connection& connection, Id series,
                      const std::function<void(Id run, std::span<double> samples)>& visit);

}  // namespace culprit::db
