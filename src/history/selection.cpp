#include "history/selection.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "db/upkeep.hpp"
#include "exchange/dates.hpp"
#include "formats/words.hpp"
#include "git/location.hpp"
#include "history/state.hpp"

namespace culprit::history {
namespace {

using Matcher = bool (*)(const std::string& pattern, const std::string& name);

bool is_part_of(const std::string& pattern, const std::string& name) {
  return formats::contains(formats::lower_case(name), formats::lower_case(pattern));
}

std::string some_of(const std::set<std::string>& names, const std::string& pattern) {
  constexpr std::size_t most = 5;
  if (names.empty()) return "the history is empty: fill it with culprit run or culprit import";
  std::vector<std::string> shown(names.begin(), names.end());
  std::ranges::stable_partition(shown, [&](const auto& name) { return is_part_of(pattern, name); });
  shown.resize(std::min(shown.size(), most));
  return fmt::format("the history has \"{}\"{}", join(shown, "\", \""),
                     names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

// Keeps the series whose name one of the patterns matches. `fallback` is for a pattern that is no match as a
// glob.
void narrow(std::vector<db::Series>& all, const std::vector<std::string>& patterns, std::string_view noun,
            const auto& name_of, Matcher fallback = nullptr) {
  if (patterns.empty()) return;
  std::set<std::string> names, picked;
  for (const auto& series : all) names.insert(std::invoke(name_of, series));
  const auto pick = [&](const std::string& pattern, Matcher matches) {
    bool any = false;
    for (const auto& name : names) {
      if (!matches(pattern, name)) continue;
      picked.insert(name);
      any = true;
    }
    return any;
  };
  for (const auto& pattern : patterns) {
    if (pick(pattern, glob_matches) || (fallback != nullptr && pick(pattern, fallback))) continue;
    throw Error(fmt::format("no {} matches \"{}\"", noun, pattern), some_of(names, pattern));
  }
  std::erase_if(all, [&](const auto& series) { return !picked.contains(std::invoke(name_of, series)); });
}

std::optional<std::size_t> find_stored(const std::vector<db::Commit>& commits, const std::string& revision) {
  constexpr std::size_t shortest_abbreviation = 4;  // as in git
  auto found = std::ranges::find(commits, revision, &db::Commit::hash);
  const bool is_hex = revision.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (found == commits.end() && is_hex && revision.size() >= shortest_abbreviation) {
    const auto abbreviates = [&](const db::Commit& commit) { return commit.hash.starts_with(revision); };
    if (std::ranges::count_if(commits, abbreviates) > 1) {
      throw Error(fmt::format("several commits begin with {}", revision), "give more of the hash");
    }
    found = std::ranges::find_if(commits, abbreviates);
  }
  if (found == commits.end()) return std::nullopt;
  return found - commits.begin();
}

git::Repository repository_for(const config::Config& config, const std::string& revision) {
  if (git::is_url(config.repo) || git::is_repository(config.repo)) return open_repository(config);
  throw Error(fmt::format("the history has no commit \"{}\"", revision),
              "give a stored commit's hash, or name the repository with --repo");
}

// Between stored commits it goes by the history's order, and else by the repository's graph.
std::set<std::string> commits_between(const std::vector<db::Commit>& commits, const config::Config& config,
                                      const std::string& old_end, const std::string& new_end) {
  std::set<std::string> hashes;
  const auto first = find_stored(commits, old_end), last = find_stored(commits, new_end);
  const bool knows_old = first || old_end.empty(), knows_new = last || new_end.empty();
  if (knows_old && knows_new) {
    const auto end = last ? *last + 1 : commits.size();
    for (auto i = first ? *first + 1 : 0; i < end; ++i) hashes.insert(commits[i].hash);
    return hashes;
  }
  const auto repository = repository_for(config, knows_old ? new_end : old_end);
  const auto head = config.branch.empty() ? "HEAD" : config.branch;
  for (const auto& node : repository.range(old_end.empty() ? "" : repository.resolve(old_end),
                                           repository.resolve(new_end.empty() ? head : new_end))) {
    hashes.insert(node.hash);
  }
  return hashes;
}

std::vector<bool> select_range(const std::vector<db::Commit>& commits, const config::Config& config,
                               const std::string& range) {
  std::vector<bool> picked(commits.size(), true);
  if (range.empty()) return picked;
  const auto dots = range.find("..");
  const auto hashes = dots == std::string::npos
                          ? std::set{find_revision(commits, config, range)}
                          : commits_between(commits, config, range.substr(0, dots), range.substr(dots + 2));
  for (std::size_t i = 0; i < commits.size(); ++i) picked[i] = hashes.contains(commits[i].hash);
  return picked;
}

std::string span_of_dates(const std::vector<db::Commit>& commits) {
  std::set<Time> times;
  for (const auto& commit : commits) {
    if (commit.time) times.insert(*commit.time);
  }
  if (times.empty()) return "this history has no dates: use --range OLD..NEW";
  return fmt::format("the history runs from {} to {}", exchange::format_date(*times.begin()),
                     exchange::format_date(*times.rbegin()));
}

}  // namespace

std::string label_of(const Testbed& testbed) {
  return testbed.gpu + (testbed.gpu.empty() || testbed.cpu.empty() ? "" : ", ") + testbed.cpu;
}

std::vector<db::Series> select_series(const db::Database& database, const HistoryFilter& filter) {
  auto cases = filter.cases;
  for (const auto& [old_name, new_name] : db::list_renames(database))
    std::ranges::replace(cases, old_name, new_name);
  auto all = db::list_series(database);
  narrow(
      all, filter.testbeds, "testbed", [](const db::Series& series) { return label_of(series.testbed); },
      is_part_of);
  narrow(all, filter.workloads, "workload", &db::Series::workload);
  narrow(all, cases, "case", &db::Series::case_name);
  narrow(all, filter.metrics, "metric", &db::Series::metric);
  return all;
}

std::vector<bool> select_commits(const std::vector<db::Commit>& commits, const config::Config& config,
                                 const HistoryFilter& filter) {
  auto picked = select_range(commits, config, filter.range);
  for (std::size_t i = 0; i < commits.size(); ++i) {
    const auto& time = commits[i].time;
    if ((filter.since && time < filter.since) || (filter.until && (!time || time > filter.until)))
      picked[i] = false;
  }
  if (!commits.empty() && std::ranges::count(picked, true) == 0) {
    throw Error("no stored commit lies in that range",
                filter.since || filter.until ? span_of_dates(commits)
                                             : "give the older end first; OLD..NEW leaves out OLD itself");
  }
  return picked;
}

std::string find_revision(const std::vector<db::Commit>& commits, const config::Config& config,
                          const std::string& revision) {
  const auto stored = find_stored(commits, revision);
  return stored ? commits[*stored].hash : repository_for(config, revision).resolve(revision);
}

Time read_date(const std::string& text, Bound bound) {
  const auto day_first = exchange::parse_date(text, exchange::DateOrder::day_first);
  const auto month_first = exchange::parse_date(text, exchange::DateOrder::month_first);
  if (day_first.has_value() == month_first.has_value() && (!day_first || day_first != month_first)) {
    throw Error(fmt::format("\"{}\" is not a clear date", text),
                "write it as 2026-03-14 or 2026-03-14T09:30");
  }
  const Time time = day_first ? *day_first : *month_first;
  const bool whole_day = time == std::chrono::floor<std::chrono::days>(time) && !formats::contains(text, ":");
  return bound == Bound::until && whole_day ? time + std::chrono::days(1) - std::chrono::seconds(1) : time;
}

}  // namespace culprit::history
