#include "jobs/workspace.hpp"

#include <algorithm>

#include <fmt/chrono.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "db/commits.hpp"
#include "git/history_writer.hpp"
#include "git/location.hpp"
#include "jobs/commit_order.hpp"
#include "jobs/sources.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

namespace fs = std::filesystem;

config::Config checked(config::Config config) {
  if (config.workloads.empty()) {
    throw Error("there is nothing to run",
                "pass --run COMMAND, or list workloads in config.yaml (`culprit init` writes one)");
  }
  if (config.has_source) std::ignore = git::identify(config.repo);
  return config;
}

fs::path prepare_state(const config::Config& config) {
  auto state = config::state_folder(config);
  // A state folder may lie inside the work tree, where git should not see it. A kill may have left a draft.
  const auto is_draft = [](const fs::path& file) {
    return file.filename().string().starts_with(".gitignore.");
  };
  std::error_code missing;
  if (std::ranges::all_of(fs::directory_iterator(state, missing), is_draft))
    write_file(state / ".gitignore", "*\n");
  return state;
}

// Where there is no source, one commit of our own stands in for it.
std::string location_of(const config::Config& config, const fs::path& state) {
  if (config.has_source) return config.repo;
  const auto folder = state / "no-source";
  const auto lock = FileLock::lock(state / "no-source.lock", FileLock::Mode::exclusive, [] {});
  if (!fs::exists(folder / "README")) {
    remove_folder(folder);
    git::write_history(folder, {"Culprit", "culprit@localhost"},
                       {{.message = "No source\n",
                         .files = {{"README", "Only the toolchains differ.\n"}},
                         .time = std::chrono::sys_days(std::chrono::year(2000) / 1 / 1)}});
  }
  return folder;
}

lab::Tell as_notes(const report::Events& events) {
  return [events](const std::string& text) {
    if (events) events(report::Note{text});
  };
}

}  // namespace

std::string Invocation::command() const {
  std::string line = "culprit";
  for (const auto& argument : arguments) line += " " + shell_quote(argument);
  return line;
}

fs::path database_file(const config::Config& config) { return config::state_folder(config) / "culprit.db"; }

db::Database open_database(const config::Config& config) {
  prepare_state(config);
  return db::Database::open(database_file(config));
}

git::Repository open_repository(const config::Config& config, const report::Events& events) {
  const auto state = prepare_state(config);
  return {location_of(config, state), state / "git", {as_notes(events), as_notes(events)}};
}

Workspace::Workspace(config::Config settings, Invocation call, report::Events listener)
    : config(checked(std::move(settings))),
      invocation(std::move(call)),
      events(std::move(listener)),
      state(prepare_state(config)),
      repository(open_repository(config, events)),
      database(open_database(config)),
      lab(config, repository, state, lab::make_executor(config, as_notes(events))) {
  keep_forge(database, repository);
}

report::Revision Workspace::resolve(const std::string& text) {
  // A toolchain's name alone stands for the head, or for no source at all, built with it.
  const auto alone = text.starts_with('@') ? text.substr(1) : text;
  const bool is_known = std::ranges::count(config.toolchains, alone, &config::Toolchain::name) > 0;
  if (!config.has_source || (is_known && alone != text)) {
    return {alone, repository.resolve("HEAD"), config::find_toolchain(config, alone).name};
  }
  const auto at = text.rfind('@');
  report::Revision revision{.name = text};
  const bool has_suffix = at != std::string::npos && at > 0 && at + 1 < text.size() && text[at + 1] != '{';
  if (has_suffix &&
      std::ranges::count(config.toolchains, text.substr(at + 1), &config::Toolchain::name) > 0) {
    revision = {.name = text.substr(0, at), .toolchain = text.substr(at + 1)};
  }
  try {
    revision.commit = repository.resolve(revision.name);
  } catch (const Error&) {
    if (has_suffix) std::ignore = config::find_toolchain(config, text.substr(at + 1));
    throw;
  }
  if (revision.name == git::worktree_revision && revision.commit != repository.resolve("HEAD")) {
    mark_private(revision.commit);
  }
  return revision;
}

report::Revision Workspace::resolve_or_branch(const std::string& text) {
  return resolve(!text.empty() ? text : !config.branch.empty() ? config.branch : "HEAD");
}

std::vector<report::Revision> Workspace::resolve_range(const std::string& text, git::Follow follow) {
  const auto dots = text.find("..");
  if (dots == std::string::npos) return {resolve(text)};
  if (text.find("...") == dots)
    throw Error(fmt::format("\"{}\" has three dots", text), "write a range as OLD..NEW");
  const auto end = [&](const std::string& name) { return resolve(name.empty() ? "HEAD" : name); };
  const auto first = end(text.substr(0, dots)), last = end(text.substr(dots + 2));
  std::vector<report::Revision> revisions;
  for (const auto& node : repository.range(first.commit, last.commit, follow)) {
    revisions.push_back({node.hash, node.hash, last.toolchain});
  }
  return revisions;
}

report::CommitSummary summarise(const git::Repository& repository, const std::string& commit,
                                bool with_files) {
  const auto found = repository.commit(commit);
  const auto date = fmt::format("{:%F}", fmt::gmtime(std::chrono::system_clock::to_time_t(found.time)));
  report::CommitSummary summary{commit, found.subject, found.author, date};
  if (!with_files) return summary;
  for (const auto& file : repository.changed_files("", commit)) {
    summary.files.push_back({file.path, file.added, file.removed});
  }
  return summary;
}

report::CommitSummary Workspace::summarise(const std::string& commit, bool with_files) const {
  return jobs::summarise(repository, commit, with_files);
}

void Workspace::remember(const std::string& commit) {
  if (is_private(commit) || remembered_.contains(commit)) return;
  db::describe_commits(database, place_commits(database, repository, {commit}, remembered_));
  remembered_.insert(commit);
}

std::vector<lab::Revision> to_lab(const std::vector<report::Revision>& revisions) {
  std::vector<lab::Revision> converted;
  for (const auto& revision : revisions) converted.push_back(to_lab(revision));
  return converted;
}

std::string label_of(const lab::Revision& revision) {
  return report::revision_label({.commit = revision.commit, .toolchain = revision.toolchain});
}

}  // namespace culprit::jobs
