// What `culprit demo` planted, and whether the bisection found it.
#pragma once

#include <string>
#include <vector>

#include "report/page.hpp"
#include "report/results.hpp"

namespace culprit::report {

struct PlantedCommit {
  std::string kind;
  std::string commit;
  std::string subject;
  std::string case_name;
  Direction direction = Direction::regression;
  std::string effect;

  static void fields(auto& self, auto&& field) {
    field("kind", self.kind);
    field("commit", self.commit);
    field("subject", self.subject);
    field("case", self.case_name);
    field("direction", self.direction);
    field("effect", self.effect);
  }
};

struct DemoSample {
  std::string backend;
  std::string repository;
  std::string config;
  std::string good;
  std::string bad;
  long commits = 0;                    // after the good one
  std::vector<PlantedCommit> planted;  // oldest first

  static void fields(auto& self, auto&& field) {
    field("backend", self.backend);
    field("repository", self.repository);
    field("config", self.config);
    field("good", self.good);
    field("bad", self.bad);
    field("commits", self.commits);
    field("planted", self.planted);
  }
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

// What is planted, as the demo says it before it bisects.
void draw_planted(Page& page, const DemoSample& sample);

void draw(Page& page, const DemoSample& sample);
void draw(Page& page, const DemoResult& result);

}  // namespace culprit::report
