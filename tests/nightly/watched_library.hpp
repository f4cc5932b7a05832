#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "model/alerts.hpp"
#include "model/jobs.hpp"
#include "support/project.hpp"

namespace culprit::test {

// A library with the cases attention, copy and scan, and a config for its nightly.
//
// Each takes 100 us, times the factors in the checkout's files under parts/, times the machine's. The
// workload prints that exactly, so no test depends on the real machine's noise.
class WatchedLibrary : public testing::Test, protected Project {
 protected:
  struct Night : NightlyResult {
    int code = 0;
    std::string err;
  };

  WatchedLibrary();

  // `more` is added to the config, below the keys under `notify:`.
  void configure(const std::string& more) const;
  void set_machine(double factor) const;

  // Commits that change no timing. Returns the last.
  std::string commit_harmless(int count = 2);
  // Commits the part `name`, which makes a case take `factor` times as long.
  std::string commit_part(const std::string& name, const std::string& slowed_case, double factor);
  // The same, between harmless commits.
  std::string slow_down(const std::string& part = "tile", const std::string& slowed_case = "attention",
                        double factor = 1.2);

  // The same as run(), but in the config's folder.
  [[nodiscard]] ShellResult in_folder(const std::string& script) const;
  Night night(const std::string& flags = "") const;
  [[nodiscard]] std::vector<Alert> alerts() const;
  [[nodiscard]] std::vector<JobSummary> jobs() const;

  // The events that the notify command has been given since this was last asked.
  std::vector<std::string> told();

 private:
  int harmless_ = 0;
  std::size_t told_ = 0;
};

// What a file holds, or nothing if it is not there.
[[nodiscard]] std::string text_of(const std::filesystem::path& file);

}  // namespace culprit::test
