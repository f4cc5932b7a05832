// The translation units of a build, and the command that compiles one of them alone.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/build_calls.hpp"

namespace culprit::lab {

// Its paths are marked, as those of a Call are.
struct Unit {
  HeldBuild build;
  Call call;  // the compiler and its options, without any file that it reads or writes
  std::string source;
  std::string object;             // empty if the call went on to link it
  std::vector<std::string> read;  // every file within the build that it reads, once a probe there has told

  // How long a probe for one architecture should take.
  [[nodiscard]] Seconds probe_estimate() const;
};

[[nodiscard]] std::vector<Unit> units_of(const HeldBuild& build);

// Those whose object holds any of these kernels or functions. If none does, those that kept no object, with
// the ones whose source mentions the name first.
[[nodiscard]] std::vector<Unit> units_that_may_define(const std::vector<std::string>& names,
                                                      const std::vector<Unit>& units);

// What a probe looks at.
struct ProbeTarget {
  bool kernels = true;   // or else the host's functions
  int architecture = 0;  // the one to compile for, such as 90; 0 for all that the build has
  bool with_lines = true;
};

// The arguments that compile the unit to `output`, and list what it reads in `depfile`.
[[nodiscard]] std::vector<std::string> probe_arguments(const Unit& unit, const ProbeTarget& target,
                                                       const std::string& output, const std::string& depfile);

}  // namespace culprit::lab
