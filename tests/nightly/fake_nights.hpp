#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "fake/fake_project.hpp"
#include "watched_library.hpp"

namespace culprit::test {

// The same library and config, but its nights run in this process, on the fake executor and its clock.
// A commit that has the file "timings" prints that instead of the three cases.
class FakeNights : public WatchedLibrary {
 protected:
  [[nodiscard]] std::unique_ptr<engine::Workspace> open(std::optional<Seconds> budget = {});

  // `code` and `err` are what the command makes of such a result.
  Night night(std::optional<Seconds> budget = {});

  void expect_quiet();

  // Of a commit that has been run.
  [[nodiscard]] bool has_file(const std::string& commit, const std::string& name) const {
    return files_.at(commit).contains(name);
  }

  FakeProject lab;
  // If set, it may change how a run of a commit ends.
  std::function<void(const std::string& commit, process::Result&)> hook;

 private:
  std::map<std::string, FakeProject::Files> files_;
};

}  // namespace culprit::test
