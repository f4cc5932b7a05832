#pragma once

#include <string>
#include <vector>

namespace culprit::git {

// A list of git's pathspecs: paths, folders and globs, with the magic words exclude (":!"), glob, icase,
// literal and top. It judges a folder without reading it, where it can.
class Pathspecs {
 public:
  enum class Share { none, some, all };

  // Throws for magic that it does not know.
  explicit Pathspecs(const std::vector<std::string>& pathspecs);

  [[nodiscard]] bool selects_file(const std::string& path) const;

  // "some" also stands for "cannot tell from the name".
  [[nodiscard]] Share share_of_folder(const std::string& path) const;

 private:
  struct Pattern {
    std::string text;
    std::string fixed_start;  // Up to the first wildcard.
    int match_flags = 0;
    bool excludes = false;

    [[nodiscard]] bool covers(const std::string& path) const;
    [[nodiscard]] bool reaches_into(const std::string& folder) const;
  };

  static Pattern parse(const std::string& pathspec);

  std::vector<Pattern> included_;
  std::vector<Pattern> excluded_;
};

}  // namespace culprit::git
