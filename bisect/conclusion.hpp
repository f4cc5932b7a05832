// What a search or a comparison has found out.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "bisect/records.hpp"
#include "model/results.hpp"

namespace culprit::bisect {

struct Interval {
  double low = 0;
  double high = 0;
};

// How one case differs between two revisions.
struct Change {
  CaseId id = 0;
  Verdict verdict = Verdict::unsure;
  std::optional<double> before;      // in the samples' unit; empty where the runs time out
  std::optional<double> after;       // likewise
  std::optional<double> ratio;       // after / before; empty for a timeout or a rise from zero
  std::optional<Interval> interval;  // of the ratio; empty without one, or with too few runs
  bool of_means = false;             // the runs' medians agree, so this is of the means of their samples
};

struct ProvenClaim {
  std::vector<NodeId> suspects;  // ascending; a single one is the culprit
  bool regression = true;        // whether any of its cases got worse
  double confidence = 0;
  std::vector<Change> cases;
};

// A change that is spread over many commits, none of which is to blame.
struct NodeCreep {
  struct Point {
    NodeId node = 0;
    double ratio = 1;  // to the good end
  };

  Change change;               // between the ends
  std::vector<Point> profile;  // ascending by node
};

// A caveat, with its revisions, cases and workloads by number.
struct NodeCaveat {
  Caveat::Kind kind = Caveat::too_noisy;
  std::vector<NodeId> nodes;
  std::vector<CaseId> cases;
  std::vector<WorkloadId> workloads;
};

// A revision without which nothing can be said. The job should end with an error.
struct BrokenEnd {
  enum class Kind { does_not_build, crashes, times_out, reports_nothing };

  Kind kind = Kind::does_not_build;
  NodeId node = 0;
  WorkloadId workload = 0;  // unless it does not build
};

// What fresh builds have shown of Case::build_spread.
using BuildSpreads = std::map<CaseId, double>;

// What a search or a comparison says of two revisions.
struct Between {
  std::vector<Change> cases;  // each that both have
  std::vector<NodeCaveat> caveats;
  std::optional<BrokenEnd> broken_end;
  BuildSpreads build_spreads;
};

// Its `cases` go from the good end to the bad one.
struct Conclusion : Between {
  Outcome outcome = Outcome::inconclusive;
  std::vector<ProvenClaim> findings;  // ascending by node
  std::vector<Change> unexplained;    // what the findings leave of the change between the ends
  std::vector<NodeCreep> creeps;      // these are among the unexplained too
};

// A glance at a search under way. Nothing in it is confirmed.
struct Progress {
  enum class Standing { like_good, changed, unsure, does_not_build, does_not_run };

  struct Measured {
    NodeId node = 0;
    std::size_t runs = 0;
    std::optional<double> ratio;  // of the leading case, to the good end
    Standing standing = Standing::unsure;
  };

  Phase phase = Phase::reproduce;
  std::optional<CaseId> leading_case;  // the one being followed
  std::vector<Measured> measured;      // in the order in which they were first built
  std::vector<NodeId> suspects;        // ascending: the fewest that very likely hold the change
  std::size_t builds_left = 0;         // an estimate, as is the next
  double seconds_left = 0;
  double run_seconds = 0;    // of one run of the leading case's workload
  double judge_seconds = 0;  // of the runs that tell on which side of its step a new build is
};

}  // namespace culprit::bisect
