// What the nightly remembers of a branch.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/alerts.hpp"

namespace culprit {

// An alert, with what only the nightly needs to know of it.
struct TrackedAlert {
  Alert alert;
  // Nothing else has moved its cases since `alert.cause.from`, so a comparison with that shows what is left.
  bool alone = true;
  Changes told;  // the size in the last notice, of a creep that has deepened

  static void fields(auto& self, auto&& field) {
    Alert::fields(self.alert, field);
    field("alone", self.alone);
    field("told", self.told);
  }
};

// Where a case stood on one night.
struct Level {
  CaseName name;
  std::string workload_hash;
  bool higher_is_better = false;
  double value = 0;  // the median run
  double noise = 0;  // as a logarithm: between runs, and between nights once those are known

  CULPRIT_FIELDS(name, workload_hash, higher_is_better, value, noise)
};

// In the order of their names.
using Levels = std::vector<Level>;

// What can make an unchanged revision faster or slower. What is not known stays empty.
struct Surroundings {
  std::string gpu;
  std::string cpu;
  std::string driver;
  std::string compilers;
  std::string kernel;
  // These vary on an unaltered machine too.
  std::optional<unsigned> sm_clock_mhz;
  std::optional<unsigned> memory_clock_mhz;
  std::string throttling;
  long gpu_processes = 0;

  CULPRIT_FIELDS(gpu, cpu, driver, compilers, kernel, sm_clock_mhz, memory_clock_mhz, throttling,
                 gpu_processes)
};

// An older head, since which no change in these cases has been seen. Steps too small for one night add up
// against it, and a slowdown that was told cannot: its cases have moved to a newer anchor.
struct Anchor {
  std::string commit;
  long night = 0;       // on which it was the head
  std::string checked;  // the last head that was compared with it
  std::vector<CaseName> cases;

  CULPRIT_FIELDS(commit, night, checked)  // the cases have a table of their own
};

// Oldest first. Each case has at most one.
using Anchors = std::vector<Anchor>;

// All that one night on a branch leaves to the next. It changes in one transaction with the alerts and
// their notices, which is why nothing is told twice or never.
struct Watch {
  std::string branch;
  long nights = 0;
  std::string last;  // the newest head whose changes are all entered; empty before the first night
  Levels levels;     // of that head, and the machine on which it had them
  Surroundings surroundings;
  Anchors anchors;
  std::vector<std::string> heads;       // of the latest nights, oldest first, up to `last`
  std::vector<std::string> lost_heads;  // those that step_back() took off, newest first, until one is entered

  // The night that is not finished, with all that it has found. It keeps its head when new commits arrive.
  std::optional<NightlyResult> tonight;
  bool head_entered = false;  // only its anchors are left
  std::int64_t job = 0;       // the latest night's
  // The findings, alerts and notices that no `culprit nightly` has printed yet.
  NightlyResult unprinted;

  bool head_broken = false;  // this, and the next two, have been told
  bool unsure = false;       // the latest comparison of two heads may have hidden a change
  std::vector<std::string> broken_workloads;
  long failed_nights = 0;  // in a row
  long short_nights = 0;   // that the budget ended, in a row

  void end_night() {
    tonight.reset();
    head_entered = false;
  }

  // The first columns of its table.
  CULPRIT_FIELDS(branch, nights, last, head_entered, job, head_broken, unsure, failed_nights, short_nights)
};

}  // namespace culprit
