// Why a case got slower, as traces of the two revisions tell it. docs/explain.md describes each field.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace culprit::report {

// A figure of both revisions.
struct Evidence {
  std::string name;
  std::string unit;
  double before = 0;
  double after = 0;

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("unit", self.unit);
    field("before", self.before);
    field("after", self.after);
  }
};

// A line that gained instructions.
struct SourceLine {
  std::string file;
  long line = 0;
  std::string text;
  long before = 0;
  long after = 0;

  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("line", self.line);
    field("text", self.text);
    field("before", self.before);
    field("after", self.after);
  }
};

// Lines that the later revision changed. Where it only removed some, this is the line that follows them.
struct Edit {
  std::string file;
  long first_line = 0;
  long last_line = 0;

  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("first_line", self.first_line);
    field("last_line", self.last_line);
  }
};

struct Cause {
  std::string kind;
  double share = 0;  // of the slowdown, from 0 to 1
  std::string sentence;
  std::optional<std::string> kernel;  // where one launch of it takes longer
  std::vector<Evidence> evidence;
  std::vector<Evidence> opcodes;
  std::vector<SourceLine> lines;
  std::vector<Edit> edits;  // in the files that the kernel is compiled from

  static void fields(auto& self, auto&& field) {
    field("kind", self.kind);
    field("share", self.share);
    field("sentence", self.sentence);
    field("kernel", self.kernel);
    field("evidence", self.evidence);
    field("opcodes", self.opcodes);
    field("lines", self.lines);
    field("edits", self.edits);
  }
};

struct Explanation {
  std::string workload;
  std::string name;
  std::string metric;
  std::vector<Cause> causes;  // the greatest share first; none if the traces show nothing that fits

  static void fields(auto& self, auto&& field) {
    field("workload", self.workload);
    field("case", self.name);
    field("metric", self.metric);
    field("causes", self.causes);
  }
};

// What became of reverting a culprit on the bad end. It was measured, or it conflicts, or it fails.
struct Revert {
  std::string onto;  // the bad end, as the user named it
  std::vector<std::string> conflicts;
  bool broken = false;              // the reverted tree does not build or run
  std::optional<double> recovered;  // the share of the leading case's slowdown
  std::optional<std::array<double, 2>> interval;

  static void fields(auto& self, auto&& field) {
    field("onto", self.onto);
    field("conflicts", self.conflicts);
    field("broken", self.broken);
    field("recovered", self.recovered);
    field("interval", self.interval);
  }
};

// One kernel in one revision's traced run. Its shape is the one in which it took longest.
struct KernelUse {
  std::string name;
  long launches = 0;
  double seconds = 0;  // of all its launches
  std::array<int, 3> grid{};
  std::array<int, 3> block{};
  int registers = 0;
  int shared_bytes = 0;
  std::optional<int> local_bytes;
  std::optional<double> occupancy;

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("launches", self.launches);
    field("seconds", self.seconds);
    field("grid", self.grid);
    field("block", self.block);
    field("registers", self.registers);
    field("shared_bytes", self.shared_bytes);
    field("local_bytes", self.local_bytes);
    field("occupancy", self.occupancy);
  }
};

struct KernelPair {
  std::optional<KernelUse> before;
  std::optional<KernelUse> after;

  static void fields(auto& self, auto&& field) {
    field("before", self.before);
    field("after", self.after);
  }
};

// All that one traced run of each revision did. A harness chooses how often it repeats a case, so the totals
// of the two need not be of equal work.
struct TraceSummary {
  std::string workload;
  std::vector<std::string> cases;   // those it was told to run; empty for all
  std::vector<KernelPair> kernels;  // the longest first
  std::vector<Evidence> totals;

  static void fields(auto& self, auto&& field) {
    field("workload", self.workload);
    field("cases", self.cases);
    field("kernels", self.kernels);
    field("totals", self.totals);
  }
};

}  // namespace culprit::report
