#include "db/watches.hpp"

#include "db/internal/connection.hpp"
#include "wording/json.hpp"

namespace culprit::db {

void set_watch(Database& database, const Watch& watch) {
  Connection& connection = database.connection();
  const auto& branch = watch.branch;
  const auto tonight = watch.tonight ? std::optional(to_json(*watch.tonight)) : std::nullopt;
  connection.write([&] {
    // The rows of the other tables go with it.
    connection.execute("DELETE FROM watches WHERE branch = ?", branch);
    connection.replace("watches", watch, tonight, to_json(watch.unprinted));
    connection.replace("surroundings", branch, watch.surroundings);
    connection.replace_each("heads", watch.heads, branch);
    connection.replace_each("lost_heads", watch.lost_heads, branch);
    connection.replace_each("broken_workloads", watch.broken_workloads, branch);
    connection.replace_each("levels", watch.levels, branch);
    connection.replace_each("anchors", watch.anchors, branch);
    for (std::size_t anchor = 0; anchor < watch.anchors.size(); ++anchor)
      connection.replace_each("anchored_cases", watch.anchors[anchor].cases, branch, anchor);
  });
}

Watch watch_of(const Database& database, const std::string& branch) {
  Connection& connection = database.connection();
  const auto read_list = [&]<typename Item>(std::vector<Item>& list, const std::string& select) {
    list = connection.select<Item>(select + " WHERE branch = ? ORDER BY place", branch);
  };
  return connection.read([&] {
    Watch watch{branch};
    auto row =
        connection.query("SELECT * FROM watches JOIN surroundings USING (branch) WHERE branch = ?", branch);
    if (!row.next()) return watch;
    std::optional<std::string> tonight;
    std::string unprinted;
    row.read(watch, tonight, unprinted, watch.surroundings);
    if (tonight) watch.tonight = from_json<NightlyResult>(*tonight);
    watch.unprinted = from_json<NightlyResult>(unprinted);
    read_list(watch.heads, "SELECT commit_hash FROM heads");
    read_list(watch.lost_heads, "SELECT commit_hash FROM lost_heads");
    read_list(watch.broken_workloads, "SELECT workload FROM broken_workloads");
    read_list(watch.levels,
              "SELECT workload, case_name, metric, unit, workload_hash, higher_is_better, value, noise FROM "
              "levels");
    read_list(watch.anchors, "SELECT commit_hash, night, checked FROM anchors");
    for (auto& [anchor, name] : connection.select<std::pair<std::size_t, CaseName>>(
             "SELECT anchor, workload, case_name, metric, unit FROM anchored_cases WHERE branch = ? ORDER BY "
             "place",
             branch))
      watch.anchors.at(anchor).cases.push_back(std::move(name));
    return watch;
  });
}

}  // namespace culprit::db
