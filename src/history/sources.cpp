#include "history/sources.hpp"

#include "db/values.hpp"
#include "git/forge.hpp"

namespace culprit::history {
namespace {

constexpr std::size_t most_diff_bytes = 64 << 10;  // some 1,500 lines: more than anybody reads in a report
constexpr const char* forge_key = "forge";

std::string diff_key(const std::string& commit) { return "diff " + commit; }
std::string forge_key_of(const std::string& commit) { return "forge " + commit; }

std::string forge_of(const git::Repository& repository) {
  return git::commit_url_prefix(repository.remote_url().value_or("")).value_or("");
}

}  // namespace

void keep_source(db::Database& database, const git::Repository& repository, const std::string& commit) {
  // The one byte more tells a diff that was cut.
  db::set_value(database, diff_key(commit), repository.patch("", commit).substr(0, most_diff_bytes + 1));
  db::set_value(database, forge_key_of(commit), forge_of(repository));
}

CommitSource kept_source(const db::Database& database, const std::string& commit) {
  auto diff = db::find_value(database, diff_key(commit)).value_or("");
  const bool is_cut = diff.size() > most_diff_bytes;
  if (is_cut) diff.resize(diff.rfind('\n') + 1);
  const auto forge = db::find_value(database, forge_key_of(commit)).value_or(kept_forge(database));
  return {std::move(diff), is_cut, forge.empty() ? "" : forge + commit};
}

void keep_forge(db::Database& database, const git::Repository& repository) {
  if (const auto forge = forge_of(repository); forge != kept_forge(database))
    db::set_value(database, forge_key, forge);
}

std::string kept_forge(const db::Database& database) {
  return db::find_value(database, forge_key).value_or("");
}

}  // namespace culprit::history
