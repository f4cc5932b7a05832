// What a search learnt from looking at what ran. None of it is confirmed.
#pragma once

#include <string>
#include <vector>

#include "model/fields.hpp"

namespace culprit {

// A kernel or a host function that carries the change.
struct SlowCode {
  std::string kind;  // "kernel" or "function"
  std::string name;
  std::string file;  // from the repository's root; empty if it is not known

  CULPRIT_FIELDS(kind, name, file)
};

struct LikelyCommit {
  std::string commit;
  std::string subject;
  double chance = 0;

  CULPRIT_FIELDS(commit, subject, chance)
};

struct Hints {
  std::vector<SlowCode> code;           // the greatest share of the change first
  std::vector<LikelyCommit> likeliest;  // the first few
  long builds = 0;                      // of revisions between the ends, once the search is over
  long builds_without = 0;              // how many halving the range would have taken

  CULPRIT_FIELDS(code, likeliest, builds, builds_without)
};

}  // namespace culprit
