#include "lab/named_folders.hpp"

#include <algorithm>
#include <optional>

#include <re2/re2.h>

#include "config/variables.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_scripts = 64;
constexpr std::size_t script_bytes = 64 * 1024;

// All that may be a path. One in quotes or in a list such as PATH may hold spaces.
std::set<std::string> path_words(const std::string& text) {
  static const RE2 word(R"(([^\s'"`;:,=|&<>(){}\[\]]+))", RE2::Latin1);
  static const RE2 spaced(R"((?m)(?:^|['":])(/[^'":\n]+))", RE2::Latin1);
  std::set<std::string> words;
  for (const auto* pattern : {&word, &spaced}) {
    re2::StringPiece rest(text);
    for (std::string found; RE2::FindAndConsume(&rest, *pattern, &found);) words.insert(found);
  }
  return words;
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// What a word of a command names, if anything. Of a path that ends in a variable, the folder is known.
std::optional<fs::path> named_by(const std::string& word, const fs::path& checkout,
                                 const process::Environment& environment) {
  const auto path =
      checkout / (word.starts_with("~/") ? config::expand("$HOME", environment) + word.substr(1) : word);
  if (is_file(path) || is_folder(path)) return real_path(path);
  if (word.find('/') != std::string::npos)
    return is_folder(path.parent_path()) ? std::optional(real_path(path.parent_path())) : std::nullopt;
  const auto search_path = config::expand("$PATH", environment);
  const auto program = word.size() < 100 ? process::find_program(word, search_path) : std::nullopt;
  return program ? std::optional(real_path(*program)) : std::nullopt;
}

// A folder may be an install prefix, or hold the build's Python packages.
void add_with_subfolders(const fs::path& folder, const BuildFiles& build, std::set<fs::path>& folders) {
  std::vector<fs::path> places{folder, folder / "bin"};
  for (const auto& [name, file] : build.libraries) {
    if (file.filename() == "__init__.py") places.push_back(folder / name);
  }
  for (const auto& place : places) {
    if (!is_folder(place)) continue;
    folders.insert(real_path(place));
    if (is_folder(place / "__pycache__")) folders.insert(real_path(place / "__pycache__"));
  }
}

}  // namespace

std::set<fs::path> named_folders(std::vector<std::string> commands, const process::Environment& environment,
                                 const BuildFiles& build, const fs::path& clone) {
  commands.emplace_back("$PATH:$PYTHONPATH");
  std::set<fs::path> named, scripts;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    for (const auto& word : path_words(config::expand(commands[i], environment))) {
      const auto path = named_by(word, build.checkout, environment);
      if (!path) continue;
      named.insert(is_folder(*path) ? *path : path->parent_path());
      if (scripts.size() < most_scripts && !is_of_the_system(*path) && is_program(*path) &&
          !is_compiled(*path) && scripts.insert(*path).second)
        commands.push_back(start_of(*path, script_bytes));
    }
  }
  static const RE2 no_code(R"(/|/(dev|proc|sys)(/.*)?)");
  std::erase_if(named, [&](const fs::path& folder) {
    return lies_in(folder, build.root) || RE2::FullMatch(folder.native(), no_code);
  });
  std::set<fs::path> folders;
  for (const auto& folder : named) add_with_subfolders(folder, build, folders);
  if (std::ranges::none_of(named, [&](const fs::path& folder) { return lies_in(folder, clone); }))
    return folders;
  for (const auto& own : build.folders) {
    if (lies_in(own, build.checkout))
      folders.insert(clone.native() + own.native().substr(build.checkout.native().size()));
  }
  return folders;
}

}  // namespace culprit::lab
