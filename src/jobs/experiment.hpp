#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "bisect/conclusion.hpp"
#include "bisect/records.hpp"
#include "jobs/case_table.hpp"
#include "jobs/job.hpp"
#include "jobs/output_watch.hpp"

namespace culprit::jobs {

[[nodiscard]] std::string name_of(bisect::Phase phase);

// One stage of a job: does what a search or a comparison asks for, and tells it what happened.
// Resuming is the same path, with the journal's steps told first.
class Experiment {
 public:
  // Hears of each step before it is taken, and of the last, Done.
  using Observer = std::function<void(const bisect::Step&)>;

  // Node n is `revisions[n]`. A revision that is listed twice is built twice. `stage` is unique in the job.
  Experiment(Job& job, std::string stage, std::vector<report::Revision> revisions);

  // The config's policy, with this job's seed and what is left of its budget.
  [[nodiscard]] bisect::Policy policy() const;

  // Goes on until the planner is done, or the budget is spent: then it returns false.
  template <typename Planner>
  bool drive(Planner& planner, const Observer& observe = {}) {
    return drive({.add_case = [&](const bisect::Case& added) { planner.add_case(added); },
                  .record_build = [&](const bisect::BuildRecord& build) { planner.record(build); },
                  .record_round = [&](const bisect::RoundRecord& round) { planner.record(round); },
                  .next = [&] { return planner.next(); }},
                 observe);
  }

  // Fails the job if an end is broken, or if --case or --metric matched nothing.
  void check(const std::optional<bisect::BrokenEnd>& broken_end) const;

  // Stores what fresh builds have shown, for later jobs.
  void learn(const bisect::BuildSpreads& spreads) const;

  [[nodiscard]] Job& job() const { return job_; }
  [[nodiscard]] const CaseTable& cases() const { return cases_; }
  [[nodiscard]] const OutputWatch& output() const { return output_; }
  [[nodiscard]] const report::Revision& revision(bisect::NodeId node) const { return revisions_.at(node); }

 private:
  struct Seat {
    std::function<void(const bisect::Case&)> add_case;
    std::function<void(const bisect::BuildRecord&)> record_build;
    std::function<void(const bisect::RoundRecord&)> record_round;
    std::function<bisect::Step()> next;
  };

  bool drive(const Seat& seat, const Observer& observe);
  void take(const Seat& seat, const bisect::Builds& step);
  void take(const Seat& seat, const bisect::Round& step);
  void tell(const Seat& seat, const db::Build& build);
  void tell(const Seat& seat, db::Round round);
  [[nodiscard]] const std::vector<bisect::NodeId>& nodes_of(const lab::Revision& source);
  [[nodiscard]] lab::BuildRequest request_for(const bisect::Build& build);
  [[nodiscard]] bisect::Build build_for(const lab::Revision& revision, int copy);

  Job& job_;
  std::string stage_;
  std::vector<report::Revision> revisions_;
  std::map<lab::Revision, std::vector<bisect::NodeId>> nodes_;  // of the revisions met so far
  CaseTable cases_;
  OutputWatch output_;
  std::set<bisect::Build> told_builds_;
  std::set<lab::BuildRequest> dropped_;
  Seconds longest_build_{0};
};

}  // namespace culprit::jobs
