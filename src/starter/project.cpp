#include "starter/project.hpp"

#include <algorithm>

#include <re2/re2.h>

namespace culprit::starter {

Project::Project(std::vector<std::string> paths, std::function<std::string(const std::string&)> read)
    : paths_(std::move(paths)), read_(std::move(read)) {
  const RE2 vendored("(?i)(^|/)((third|3rd)[-_]?party|extern(als?)?|vendor(ed)?|_?deps|subprojects)/");
  std::erase_if(paths_, [&](const auto& path) { return RE2::PartialMatch(path, vendored); });
  std::ranges::stable_sort(paths_, {}, [](const auto& path) { return std::ranges::count(path, '/'); });
}

bool Project::has(const std::string& path) const { return std::ranges::find(paths_, path) != paths_.end(); }

std::vector<std::string> Project::find(const std::string& pattern) const {
  constexpr std::size_t most = 100;
  const RE2 wanted("(?i)" + pattern);
  std::vector<std::string> found;
  for (const auto& path : paths_) {
    if (found.size() < most && RE2::PartialMatch(path, wanted)) found.push_back(path);
  }
  return found;
}

bool Project::mentions(const std::string& path_pattern, const std::string& text_pattern) const {
  return std::ranges::any_of(find(path_pattern),
                             [&](const auto& path) { return contains(read_(path), text_pattern); });
}

bool contains(const std::string& text, const std::string& pattern) {
  return RE2::PartialMatch(text, RE2(pattern));
}

std::vector<std::string> captures(const std::string& text, const std::string& pattern) {
  const RE2 wanted(pattern);
  re2::StringPiece rest(text);
  std::vector<std::string> found;
  for (std::string one; RE2::FindAndConsume(&rest, wanted, &one);) {
    if (std::ranges::find(found, one) == found.end()) found.push_back(one);
  }
  return found;
}

}  // namespace culprit::starter
