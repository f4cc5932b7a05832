// How often the search is right and what it costs, beside git bisect; and how long it takes to plan.
#include <algorithm>
#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "simulation/git_bisect.hpp"
#include "simulation/lab.hpp"
#include "simulation/scenarios.hpp"

namespace {

using namespace culprit::bisect;
using namespace culprit::bisect::simulation;

class Score {
 public:
  void add(Grade grade, const FakeLab& lab) {
    ++grades_[grade];
    ++jobs_;
    builds_ += static_cast<double>(lab.builds);
    runs_ += static_cast<double>(lab.runs);
    seconds_ += lab.seconds;
  }

  [[nodiscard]] std::string row() {
    const auto percent = [&](Grade grade) { return 100 * grades_[grade] / jobs_; };
    return fmt::format("{:7.1f}{:8.2f}{:8.2f}{:8.1f}{:6.0f}{:6.0f}", percent(Grade::right),
                       percent(Grade::blamed), percent(Grade::missed), builds_ / jobs_, runs_ / jobs_,
                       seconds_ / jobs_);
  }

 private:
  std::map<Grade, double> grades_;
  double jobs_ = 0;
  double builds_ = 0;
  double runs_ = 0;
  double seconds_ = 0;
};

void print_heading() {
  const std::string_view columns = " right% blamed% missed%  builds  runs  cost";
  fmt::print("{:13}{:^43} |{:^43}\n{:13}{} |{}\n", "", "Culprit", "git bisect", "", columns, columns);
}

void print_row(std::string_view name, std::size_t trials, const Policy& policy,
               const std::function<FakeHistory(std::uint64_t)>& make) {
  Score ours;
  Score theirs;
  for (std::uint64_t seed = 0; seed < trials; ++seed) {
    const FakeHistory history = make(seed);
    FakeLab our_lab(history, seed);
    ours.add(grade(history, our_lab.search(policy)), our_lab);
    FakeLab their_lab(history, seed);
    theirs.add(grade(history, git_bisect(history, their_lab)), their_lab);
  }
  fmt::print("{:13}{} |{}\n", name, ours.row(), theirs.row());
  std::fflush(stdout);
}

double cpu_milliseconds() { return 1000 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Three commits move `moved` of the 200 cases. A step's time includes recording what the last one gave.
void print_planning_time(std::size_t commits, std::size_t moved) {
  constexpr std::size_t kCases = 200;
  std::mt19937_64 random(1);
  FakeHistory history(commits, recorded("quiet", "small_copies"), 0.05);
  history.graph = graph_with_merges(commits, random);
  history.cases.resize(kCases, history.cases.front());
  for (CaseId id = 0; id < moved; ++id) history.step_at(commits * (1 + id % 3) / 4 + 7, 1.5, id);
  FakeLab lab(history, 1);
  auto search = lab.start<Search>(history.graph, {});
  std::vector<double> times;
  for (std::vector<FakeLab::Record> records;;) {
    const double start = cpu_milliseconds();
    for (const auto& record : records) std::visit([&](const auto& made) { search.record(made); }, record);
    const NextStep step = search.next();
    times.push_back(cpu_milliseconds() - start);
    if (std::holds_alternative<Done>(step)) break;
    records = lab.perform(step);
  }
  std::sort(times.begin(), times.end());
  fmt::print("{:8}{:13}{:7}{:11.1f}{:12.1f}{:10}\n", commits, moved, times.size(), times[times.size() / 2],
             times.back(), search.conclusion().findings.size());
}

void print_blame(std::size_t trials, const Policy& policy, bool is_misled) {
  print_heading();
  for (const bool with_step : {false, true}) {
    print_row(with_step ? "one change" : "no change", trials, policy, [&](auto seed) {
      const auto history = assorted_history(seed, with_step);
      return is_misled ? with_misleading_hints(history, seed) : history;
    });
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  Policy policy;
  if (arguments.size() > 2 && arguments[0] == "--jobs") {
    policy.parallel_builds = std::stoul(arguments[1]);
    arguments.erase(arguments.begin(), arguments.begin() + 2);
  }
  if (arguments.size() == 1 && arguments[0] == "planning") {
    fmt::print(" commits  cases moved  steps  median ms  longest ms  findings\n");
    for (const std::size_t moved : {6, 200}) {
      for (const std::size_t commits : {1'000, 10'000, 100'000}) print_planning_time(commits, moved);
    }
  } else if (arguments.size() == 2 && (arguments[0] == "blame" || arguments[0] == "misled")) {
    print_blame(std::stoul(arguments[1]), policy, arguments[0] == "misled");
  } else if (arguments.size() >= 2 && arguments[0] == "scenarios") {
    print_heading();
    for (const Scenario& scenario : scenarios()) {
      if (arguments.size() > 2 && std::count(arguments.begin(), arguments.end(), scenario.name) == 0)
        continue;
      print_row(scenario.name, std::stoul(arguments[1]), policy,
                [&](auto seed) { return scenario.make(seed); });
    }
  } else {
    fmt::print(stderr,
               "usage: search_benchmark [--jobs N] (scenarios TRIALS [NAME...] | blame TRIALS | misled "
               "TRIALS | planning)\n");
    return 2;
  }
}
