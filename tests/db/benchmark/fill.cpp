// Fills a database with years of seeded nightlies, through the calls that jobs use.
// Usage: fill_benchmark FILE NIGHTS CASES WORKLOADS RUNS SAMPLES
// RUNS is for each night and workload, and SAMPLES for each run and case. Every tenth case gets 10% slower
// once.
#include <cmath>
#include <ctime>
#include <random>

#include <fmt/core.h>

#include "db/commits.hpp"
#include "db/jobs.hpp"
#include "db/journal.hpp"

namespace {

using namespace culprit;
using namespace culprit::db;

struct Shape {
  int nights, cases, workloads, runs, samples;
};

class Machine {
 public:
  explicit Machine(const Shape& shape) : shape_(shape) {}

  Run run(const std::string& commit, int night, int workload) {
    Run run{.commit = commit,
            .environment = {.compilers = "nvcc 13.0, g++ 13.2", .driver = "580.65"},
            .workload = fmt::format("suite-{}", workload),
            .workload_hash = fmt::format("{:032x}", workload),
            .phase = "run",
            .seconds = noisy(2)};
    for (int id = workload; id < shape_.cases; id += shape_.workloads) {
      const int step_night = shape_.nights / 10 + id * shape_.nights * 8 / (10 * shape_.cases);
      const double level = noisy(1e-5 * (id + 1) * (id % 10 == 0 && night >= step_night ? 1.1 : 1));
      Reading& reading = run.readings.emplace_back(Reading{fmt::format("kernel/f16/{}", id), "time", "s"});
      for (int i = 0; i < shape_.samples; ++i) reading.samples.push_back(noisy(level));
    }
    return run;
  }

 private:
  double noisy(double value) { return value * std::exp(noise_(random_)); }

  Shape shape_;
  std::mt19937 random_{1};
  std::normal_distribution<double> noise_{0, 0.01};
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 7) {
    fmt::print(stderr, "usage: fill_benchmark FILE NIGHTS CASES WORKLOADS RUNS SAMPLES\n");
    return 2;
  }
  const Shape shape{std::stoi(argv[2]), std::stoi(argv[3]), std::stoi(argv[4]), std::stoi(argv[5]),
                    std::stoi(argv[6])};
  Database database = Database::open(argv[1]);
  Machine machine(shape);
  std::clock_t storing = 0;
  for (int night = 0; night < shape.nights; ++night) {
    const Time time = std::chrono::sys_days(std::chrono::year(2020) / 1 / 1) + std::chrono::days(night);
    const Commit commit{fmt::format("{:07x}{:033x}", night, 0), "Tune the tile size of the reduction",
                        "A maintainer", time};
    describe_commits(database, {&commit, 1});
    const Id job = find_or_add_job(database, {.kind = "nightly", .key = commit.hash}).id;
    Round round{.testbed = {"A GPU", "A CPU"}, .time = time};
    for (int i = 0; i < shape.runs * shape.workloads; ++i)
      round.runs.push_back(machine.run(commit.hash, night, i % shape.workloads));
    const std::clock_t start = std::clock();
    add_round(database, job, round);
    storing += std::clock() - start;
    finish_job(database, job, JobState::done, "{}");
  }
  // Milliseconds of CPU for each run.
  fmt::print("{:.3f}\n", 1e3 * static_cast<double>(storing) / CLOCKS_PER_SEC /
                             (shape.nights * shape.runs * shape.workloads));
}
