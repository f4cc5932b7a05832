#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "db/database.hpp"

namespace culprit::db {

// The machine's identity. Series from different testbeds never mix.
struct Testbed {
  std::string gpu;  // Empty without one.
  std::string cpu;

  bool operator==(const Testbed&) const = default;
};

// What surrounded a run. A change in any field but `details` is a break in a series.
struct Environment {
  std::string toolchain;  // Its name in the config, or empty.
  std::string compilers;
  std::string driver;
  std::string details = "{}";  // JSON, such as clocks. Equal environments are stored once.

  bool operator==(const Environment&) const = default;
};

struct Commit {
  std::string hash;
  std::string subject;
  std::string author;
  std::optional<Time> time;  // The committer's.
  // How many microseconds after its time it stands in the history, so as to follow its ancestors, even
  // those of the same second or a later one.
  std::int64_t depth = 0;

  bool operator==(const Commit&) const = default;
};

enum class Better { lower, higher };

// The samples of one metric of one case, from one run.
struct Reading {
  std::string case_name;
  std::string metric;
  std::string unit;
  Better better = Better::lower;
  bool decides = true;  // Whether a change in it counts by default.
  std::vector<double> samples;

  bool operator==(const Reading&) const = default;
};

// What a run's output held besides readings.
struct Note {
  enum class Kind {
    failed,   // The tool says that the case failed, and `text` says so in a sentence.
    unread,   // `text` is a line that gave no reading.
    rounded,  // `text` is a number: what the last printed digit of the case's values is worth.
  };

  Kind kind = Kind::failed;
  std::string case_name;
  std::string text;

  bool operator==(const Note&) const = default;
};

enum class RunStatus { ok, crashed, timed_out };

// One process of one workload on one build.
struct Run {
  std::string commit;
  bool is_private = false;  // Of uncommitted files or a trial revert: it stays out of the history.
  Environment environment;
  int copy = 0;  // Which of several builds of one revision.
  std::string workload;
  std::string workload_hash;
  std::string phase;
  RunStatus status = RunStatus::ok;
  double seconds = 0;
  bool timed_whole = false;
  std::vector<Reading> readings;  // No two with the same case, metric and unit.
  std::vector<Note> notes;

  bool operator==(const Run&) const = default;
};

}  // namespace culprit::db
