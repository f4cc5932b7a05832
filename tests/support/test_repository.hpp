#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace culprit::test {

// A real repository on the branch main, made with the git program.
class TestRepository {
 public:
  explicit TestRepository(std::filesystem::path folder);

  // Writes the files and commits all changes, a minute after the last commit. Returns the hash.
  std::string commit(const std::map<std::string, std::string>& files, const std::string& message = "Edit");

  // Runs git with these shell words, and returns what it printed.
  std::string git(const std::string& arguments) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  long clock_ = 1'700'000'000;
};

}  // namespace culprit::test
