#pragma once

#include <string>
#include <variant>
#include <vector>

#include "model/case.hpp"
#include "model/revision.hpp"

namespace culprit {

// Something that a reader must know to believe a result. wording/caveats.cpp has the sentence for each kind,
// which shows the subjects that it takes.
struct Caveat {
  enum class Kind {
    told,  // a sentence that was worded elsewhere: by a benchmark, an adapter or an earlier job

    // Of a search or a comparison. Each takes its cases, its revisions, its workloads and the two ends.
    only_before,   // The cases are reported by the good end (or the first revision) alone
    only_after,    // The cases are reported by the bad end (or the later revision) alone
    too_noisy,     // The cases could not be called changed or unchanged
    slow_runs,     // The cases kept their usual level, but have more runs that are far slower
    unconfirmed,   // The revisions are the likeliest to have moved the cases, but fresh runs did not prove it
    build_offset,  // The cases differ at the revisions, but no more than two builds of one revision do
    stale_build,   // Clean builds of the revisions did not perform like their first builds
    before_good_end,   // The cases changed between the boundary (the merge base) and the good end
    unusable,          // The revisions did not build, or crashed in every run
    crashes,           // Some runs of the revisions crashed, and were retried
    workloads_broken,  // The workloads fail at one of the revisions, so they were left out
    budget_spent,      // The budget ended the job; a larger one goes on from here
  };

  using Subject = std::variant<std::string, std::vector<std::string>, Revision, std::vector<Revision>,
                               std::vector<CaseName>, CaseChange, long, double>;

  Caveat() = default;
  Caveat(std::string sentence) : subjects{std::move(sentence)} {}
  Caveat(const char* sentence) : Caveat(std::string(sentence)) {}
  template <typename... Subjects>
  Caveat(Kind of_kind, Subjects... about) : kind(of_kind), subjects{Subject(std::move(about))...} {}

  Kind kind = Kind::told;
  std::vector<Subject> subjects;

  bool operator==(const Caveat&) const = default;
};

using Caveats = std::vector<Caveat>;

}  // namespace culprit
