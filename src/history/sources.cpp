#include "history/sources.hpp"

#include "db/commits.hpp"
#include "git/forge.hpp"

namespace culprit::history {
namespace {

constexpr std::size_t most_diff_bytes = 64 << 10;  // some 1,500 lines: more than anybody reads in a report

std::string forge_of(const git::Repository& repository) {
  return git::commit_url_prefix(repository.remote_url().value_or("")).value_or("");
}

}  // namespace

void keep_source(db::Database& database, const git::Repository& repository, const std::string& commit) {
  // The one byte more tells a diff that was cut.
  db::set_diff(database, commit,
               {repository.patch("", commit).substr(0, most_diff_bytes + 1), forge_of(repository)});
}

CommitSource kept_source(const db::Database& database, const std::string& commit) {
  auto [diff, forge] = db::diff_of(database, commit);
  const bool is_cut = diff.size() > most_diff_bytes;
  if (is_cut) diff.resize(diff.rfind('\n') + 1);
  return {std::move(diff), is_cut, forge.empty() ? "" : forge + commit};
}

void keep_forge(db::Database& database, const git::Repository& repository) {
  db::set_forge(database, forge_of(repository));
}

std::string kept_forge(const db::Database& database) { return db::forge_of(database); }

}  // namespace culprit::history
