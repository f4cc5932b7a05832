#include "history/upkeep.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "db/commits.hpp"
#include "history/selection.hpp"
#include "history/state.hpp"

namespace culprit::history {
namespace {

namespace fs = std::filesystem;

fs::path existing_database(const config::Config& config) {
  auto file = database_file(config);
  if (!fs::exists(file)) {
    throw Error(fmt::format("there is no database at {}", file.string()),
                "run this in the repository, or pass --config or --state");
  }
  return file;
}

}  // namespace

RenameResult rename_case(const config::Config& config, const std::string& from, const std::string& to) {
  if (to.empty()) throw Error("the new name is empty");
  auto database = db::Database::open(existing_database(config));
  const bool is_renamed = db::list_renames(database).contains(from);
  if (!is_renamed && std::ranges::count(db::list_series(database), from, &db::Series::case_name) == 0) {
    throw Error(fmt::format("the history has no case \"{}\"", from),
                "culprit history lists them; give the whole name");
  }
  db::rename_case(database, from, to);
  return {from, to};
}

DropResult drop_runs(const config::Config& config, db::RunFilter filter, bool undo) {
  if (!filter.run && !filter.job && !filter.commit && !filter.workload && !filter.measured_since &&
      !filter.measured_until) {
    throw Error("say which runs", "pass --job, --commit, --run, --workload, --since or --until");
  }
  auto database = db::Database::open(existing_database(config));
  if (filter.commit) filter.commit = find_revision(db::list_commits(database), config, *filter.commit);
  const int changed = db::set_dropped(database, filter, !undo);
  if (changed == 0) {
    throw Error(undo ? "no dropped run matches" : "no run matches, or all that do are dropped already",
                "culprit sql 'SELECT run, job, commit_hash, measured, dropped FROM runs' lists them");
  }
  return {changed, !undo};
}

WrittenFile back_up(const config::Config& config, const fs::path& file, bool replace) {
  const auto database = db::Database::open_read_only(existing_database(config));
  if (fs::exists(file) && !fs::is_regular_file(file)) {
    throw Error(fmt::format("{} is not a file", file.string()),
                "name the backup itself, such as culprit-backup.db");
  }
  if (fs::exists(file) && !replace)
    throw Error(fmt::format("{} exists", file.string()), "pass --force to replace it");
  db::back_up(database, file);
  return {file.string(), fs::file_size(file)};
}

}  // namespace culprit::history
