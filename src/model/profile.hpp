// Where one run spent its time on the host.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace culprit {

// A function of the project, with the time that it spent in itself and in code that is not the project's.
struct HostFunction {
  std::string name;
  std::string module;  // the program or library that holds it; empty for Python's
  std::string file;    // of Python's: from the repository's root
  std::set<long> lines;
  double seconds = 0;
};

using Profile = std::vector<HostFunction>;

}  // namespace culprit
