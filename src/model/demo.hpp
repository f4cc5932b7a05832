// What `culprit demo` planted, and whether the bisection found it.
#pragma once

#include <string>
#include <vector>

#include "model/fields.hpp"
#include "model/results.hpp"

namespace culprit {

struct PlantedCommit {
  std::string kind;
  std::string commit;
  std::string subject;
  std::string case_name;
  Direction direction = Direction::regression;
  std::string effect;

  CULPRIT_FIELDS(kind, commit, subject, ("case", case_name), direction, effect)
};

struct DemoSample {
  std::string backend;
  std::string repository;
  std::string config;
  std::string good;
  std::string bad;
  long commits = 0;                    // after the good one
  std::vector<PlantedCommit> planted;  // oldest first

  CULPRIT_FIELDS(backend, repository, config, good, bad, commits, planted)
};

// In JSON, the bisection's object with more fields.
struct DemoResult {
  DemoSample sample;
  BisectResult bisection;
  bool matches = false;
  std::vector<std::string> missed;
  std::vector<std::string> blamed_falsely;
  std::string page;  // the job's, as one HTML file

  static void fields(auto& self, auto&& field) {
    BisectResult::fields(self.bisection, field);
    field("sample", self.sample);
    field("matches", self.matches);
    field("missed", self.missed);
    field("blamed_falsely", self.blamed_falsely);
    field("page", self.page);
  }
};

}  // namespace culprit
