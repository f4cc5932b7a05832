#pragma once

#include <string>

#include <gtest/gtest.h>

#include "support/project.hpp"

namespace culprit::test {

// A project with one slower commit, whose builds and runs meet the faults that a test plans for them.
// A fault is a script, in which $HERE is `folder` and $CONTROLLER the id of Culprit's process.
class FaultyProject : public testing::Test, protected Project {
 protected:
  static constexpr int planted = 11;

  FaultyProject();

  // Builds and runs are each counted over all jobs. `when` ends a condition on that count: "= 3", "-ge 3".
  void on_build(const std::string& when, const std::string& fault) const { plan("build", when, fault); }
  void on_run(const std::string& when, const std::string& fault) const { plan("run", when, fault); }
  void mend() const;

  // The shell command that bisects the whole history. Culprit leads a process group, as under a terminal.
  [[nodiscard]] std::string bisect(const std::string& flags = "") const;

  void expect_found(const ShellResult& done, int job = 1) const;
  static void expect_error(const ShellResult& done, const std::string& cause, const std::string& hint);

  // Once the fault is mended, the same command must go on with the same job and find the commit.
  void expect_to_go_on(const std::string& flags = "") const;

  [[nodiscard]] std::filesystem::path state() const { return folder / "kept"; }
  [[nodiscard]] int builds_started() const;

  // The one value that a query gives.
  [[nodiscard]] std::string ask(const std::string& sql) const;

  // Whether any process that a job started is still there.
  [[nodiscard]] bool has_processes() const;

 private:
  void plan(const std::string& step, const std::string& when, const std::string& fault) const;
};

}  // namespace culprit::test
