#include "wording/caveats.hpp"

#include <algorithm>

#include <fmt/args.h>

#include "base/text.hpp"
#include "wording/words.hpp"

namespace culprit {
namespace {

// {0} stands for the first subject, and so on.
const char* pattern_of(Caveat::Kind kind) {
  using enum Caveat::Kind;
  switch (kind) {
    case told:
      break;
    case only_before:
      return "Only {3} reports {0}, so {4} cannot be compared with it there.";
    case only_after:
      return "Only {4} reports {0}, so {3} cannot be compared with it there.";
    case too_noisy:
      return "The runs of {0} are too noisy to tell a change from none. A larger --threshold or a quieter "
             "machine would help.";
    case slow_runs:
      return "Most runs of {0} are as fast as they were, but far slower ones are more common at {4}. To "
             "search "
             "for that, have each run print several samples, so that their mean shows it.";
    case unconfirmed:
      return "The search for what moved {0} led to {1}, but fresh runs have not proved it, so no commit is "
             "blamed.";
    case build_offset:
      return "The difference in {0} at {1} is no larger than that between two builds of one revision, so no "
             "commit is blamed.";
    case stale_build:
      return "Clean builds of {1} did not perform like the first ones, so the search went on without any "
             "cache. The compiler cache or an incremental build misses a dependency, or a kept build is "
             "older than a change to this machine: `culprit gc --all` removes those.";
    case before_good_end:
      return "The branch of {3} has itself moved {0} since it parted from {4}.";
    case unusable:
      return "Stepped around {1}, which did not build or run.";
    case crashes:
      return "Some runs of {1} crashed, and were repeated.";
    case workloads_broken:
      return "Left out the workload {2}, which fails at {1}.";
    case budget_spent:
      return "The budget ran out before the job was done.";
  }
  return "{0}";
}

struct Phrase {
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(const Revision& revision) const { return revision_label(revision); }
  std::string operator()(const CaseName& name) const { return case_label(name.name, name.metric); }
  std::string operator()(const CaseChange& change) const { return effect_text(change); }
  std::string operator()(long count) const { return std::to_string(count); }
  std::string operator()(double ratio) const { return format_ratio(ratio); }
  template <typename Item>
  std::string operator()(const std::vector<Item>& items) const {
    std::vector<std::string> phrases;
    std::ranges::transform(items, std::back_inserter(phrases), *this);
    return listing(phrases);
  }
};

}  // namespace

std::string sentence_of(const Caveat& caveat) {
  fmt::dynamic_format_arg_store<fmt::format_context> phrases;
  for (const auto& subject : caveat.subjects) phrases.push_back(std::visit(Phrase{}, subject));
  return fmt::vformat(pattern_of(caveat.kind), phrases);
}

std::vector<std::string> sentences_of(const Caveats& caveats) {
  std::vector<std::string> sentences;
  std::ranges::transform(caveats, std::back_inserter(sentences), sentence_of);
  return sentences;
}

}  // namespace culprit
