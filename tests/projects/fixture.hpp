#pragma once

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "model/checkup.hpp"
#include "support/project.hpp"
#include "wording/json.hpp"

namespace culprit {

// Workloads here print exact values, so no test depends on this machine's noise.
class ProjectTest : public testing::Test, protected test::Project {
 protected:
  template <typename Result>
  Result ask(const std::string& command, int expected_code) const {
    const auto done = run(command + " --json");
    EXPECT_EQ(done.code, expected_code) << done.err << done.out;
    return from_json<Result>(done.out);
  }

  BisectResult bisect(const std::string& arguments, int expected_code = 0) const {
    return ask<BisectResult>("culprit bisect --seed 1 " + arguments, expected_code);
  }

  static std::vector<std::string> culprits(const BisectResult& result) {
    std::vector<std::string> named;
    for (const auto& finding : result.findings) named.push_back(finding.commit().value_or("several"));
    return named;
  }

  void write_config(const std::string& text) const { write_file(repository.path() / "config.yaml", text); }
};

}  // namespace culprit
