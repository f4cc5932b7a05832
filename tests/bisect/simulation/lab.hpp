// Builds and runs a fake history in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <variant>
#include <vector>

#include "bisect/search.hpp"
#include "simulation/history.hpp"

namespace culprit::bisect::simulation {

class FakeLab {
 public:
  using Record = std::variant<BuildRecord, RoundRecord>;

  // `history` must outlive the lab. The seed picks where in their traces the cases start.
  FakeLab(const FakeHistory& history, std::uint64_t seed);

  // A Search or a Comparison that knows the history's cases.
  template <typename Job, typename Subject>
  [[nodiscard]] Job start(Subject subject, const Policy& policy) const {
    Job job(std::move(subject), policy, history_.workloads());
    for (const FakeCase& fake : history_.cases) job.add_case(fake.measured);
    return job;
  }

  // The same, told all that the lab has done so far.
  template <typename Job, typename Subject>
  [[nodiscard]] Job resume(Subject subject, const Policy& policy) const {
    Job job = start<Job>(std::move(subject), policy);
    for (const Record& record : journal) std::visit([&](const auto& made) { job.record(made); }, record);
    return job;
  }

  // Does what the job asks next. False if that is nothing.
  template <typename Job>
  bool advance(Job& job) {
    const NextStep step = job.next();
    for (const Record& record : perform(step))
      std::visit([&](const auto& made) { job.record(made); }, record);
    return !std::holds_alternative<Done>(step);
  }

  template <typename Job>
  void finish(Job& job) {
    while (advance(job)) {
    }
  }

  // A whole search of the history, with the lab's seed in place of the policy's.
  [[nodiscard]] Conclusion search(Policy policy = {});

  [[nodiscard]] std::vector<Record> perform(const NextStep& step);

  std::set<NodeId> cache;  // nodes whose copy 0 is built
  std::vector<Record> journal;
  std::size_t builds = 0;
  std::size_t runs = 0;
  double seconds = 0;

 private:
  BuildRecord build(BuildId wanted);
  RunRecord run(const PlannedRun& wanted, const std::vector<CaseId>& cases);

  struct Built {
    std::vector<double> values;
    std::vector<bool> inherited;
    bool has_run = false;
  };

  const FakeHistory& history_;
  std::uint64_t seed_;
  std::mt19937_64 random_;
  std::size_t tick_;
  std::map<BuildId, Built> built_;
};

}  // namespace culprit::bisect::simulation
