#include "git/pathspec.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include <fmt/core.h>
#include <fnmatch.h>

#include "base/error.hpp"

namespace culprit::git {

namespace {

// Splits ":(exclude,icase)docs" or ":!docs" into its magic words and the rest.
std::pair<std::string, std::string> split_magic(const std::string& pathspec) {
  if (const auto close = pathspec.find(')'); pathspec.starts_with(":(") && close != std::string::npos) {
    return {pathspec.substr(2, close - 2), pathspec.substr(close + 1)};
  }
  if (!pathspec.starts_with(':')) return {"", pathspec};
  const auto rest = std::min(pathspec.find_first_not_of(":/!^"), pathspec.size());
  return {pathspec.find_first_of("!^") < rest ? "exclude" : "", pathspec.substr(rest)};
}

// "**/" may stand for no folder at all. Git allows that only with the magic word glob, but people expect it.
bool matches(const std::string& pattern, const std::string& path, int flags, std::size_t from = 0) {
  const auto stars = pattern.find("**/", from);
  if (stars == std::string::npos) return ::fnmatch(pattern.c_str(), path.c_str(), flags) == 0;
  const int crossing = flags & ~FNM_PATHNAME;
  return matches(pattern, path, crossing, stars + 3) ||
         matches(std::string(pattern).erase(stars, 3), path, flags, stars);
}

}  // namespace

Pathspecs::Pathspecs(const std::vector<std::string>& pathspecs) {
  for (const auto& pathspec : pathspecs) {
    auto pattern = parse(pathspec);
    (pattern.excludes ? excluded_ : included_).push_back(std::move(pattern));
  }
  if (included_.empty()) included_.emplace_back();
}

Pathspecs::Pattern Pathspecs::parse(const std::string& pathspec) {
  const auto [magic, path] = split_magic(pathspec);
  Pattern pattern{.text = std::filesystem::path(path).lexically_normal().relative_path().string()};
  if (pattern.text.ends_with('/')) pattern.text.pop_back();
  if (pattern.text == ".") pattern.text.clear();
  pattern.fixed_start = pattern.text.substr(0, pattern.text.find_first_of("*?[\\"));

  std::istringstream words(magic);
  for (std::string word; std::getline(words, word, ',');) {
    if (word == "exclude") {
      pattern.excludes = true;
    } else if (word == "glob") {
      pattern.match_flags |= FNM_PATHNAME;
    } else if (word == "icase") {
      pattern.match_flags |= FNM_CASEFOLD;
      pattern.fixed_start.clear();
    } else if (word == "literal") {
      pattern.fixed_start = pattern.text;
    } else if (word != "top") {
      throw Error(fmt::format("unknown magic \"{}\" in the path \"{}\"", word, pathspec),
                  "the known ones are exclude, glob, icase, literal and top");
    }
  }
  return pattern;
}

// Whether it names the path, or a folder above it.
bool Pathspecs::Pattern::covers(const std::string& path) const {
  if (text.empty() || (path.starts_with(text) && (path.size() == text.size() || path[text.size()] == '/')))
    return true;
  return fixed_start != text && matches(text, path, match_flags | FNM_LEADING_DIR);
}

bool Pathspecs::Pattern::reaches_into(const std::string& folder) const {
  return fixed_start.starts_with(folder + '/') ||
         (fixed_start != text && (folder + '/').starts_with(fixed_start));
}

bool Pathspecs::selects_file(const std::string& path) const {
  const auto covers = [&](const Pattern& pattern) { return pattern.covers(path); };
  return std::ranges::any_of(included_, covers) && std::ranges::none_of(excluded_, covers);
}

Pathspecs::Share Pathspecs::share_of_folder(const std::string& path) const {
  const auto covers = [&](const Pattern& pattern) { return pattern.covers(path); };
  const auto reaches = [&](const Pattern& pattern) { return pattern.reaches_into(path); };
  if (std::ranges::any_of(excluded_, covers)) return Share::none;
  if (std::ranges::any_of(included_, covers)) {
    return std::ranges::any_of(excluded_, reaches) ? Share::some : Share::all;
  }
  return std::ranges::any_of(included_, reaches) ? Share::some : Share::none;
}

}  // namespace culprit::git
