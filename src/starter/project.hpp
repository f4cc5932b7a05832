#pragma once

#include <functional>
#include <string>
#include <vector>

namespace culprit::starter {

// The files of a repository, less those of other projects that it carries along. Patterns are RE2's.
class Project {
 public:
  Project(std::vector<std::string> paths, std::function<std::string(const std::string&)> read);

  [[nodiscard]] bool has(const std::string& path) const;

  // Empty for a missing file.
  [[nodiscard]] std::string text(const std::string& path) const { return has(path) ? read_(path) : ""; }

  // The paths in which the pattern occurs in any letter case: the first hundred, the least nested first.
  [[nodiscard]] std::vector<std::string> find(const std::string& pattern) const;

  // Whether one of the files that `find` gives holds the second pattern.
  [[nodiscard]] bool mentions(const std::string& path_pattern, const std::string& text_pattern) const;

 private:
  std::vector<std::string> paths_;
  std::function<std::string(const std::string&)> read_;
};

[[nodiscard]] bool contains(const std::string& text, const std::string& pattern);

// What the pattern's one group matches, each text once.
[[nodiscard]] std::vector<std::string> captures(const std::string& text, const std::string& pattern);

// How the names of benchmarks, and of their folders, give them away.
inline const std::string benchmark_word = "(?i:bench|(?:^|[^a-z])perf(?:ormance)?(?:[^a-z]|$))";

}  // namespace culprit::starter
