#include "jobs/nightly/moves.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/follow_up.hpp"
#include "jobs/nightly/rewrite.hpp"
#include "jobs/search_range.hpp"

namespace culprit::jobs {
namespace {

using report::Finding;
using report::Move;
using report::Mover;
using report::Verdict;

class Tracer {
 public:
  Tracer(Job& job, std::string from, std::string to, Changes changes)
      : job_(job), from_(std::move(from)), to_(std::move(to)), changes_(std::move(changes)) {}

  Traced along_history(const std::string& stage) {
    const auto result = search(stage, from_);
    for (const auto& finding : result.findings) add(finding);
    if (!traced_.finished) return traced_;

    add_rest(moved(result.unexplained), result, Mover::unknown);

    traced_.unconfirmed = with_verdict(changes_, Verdict::slower);
    for (const auto& move : traced_.moves) {
      std::erase_if(traced_.unconfirmed, [&](const auto& one) {
        return find_case(move.finding.cases, CaseName::of(one)) != nullptr;
      });
    }
    return traced_;
  }

  // Searches the new side. What its new commits do not explain is the force-push's own doing.
  Traced across(const Rewrite& rewrite, const std::string& stage, const std::vector<TrackedAlert>& standing) {
    const bool has_range = rewrite.fork() && !rewrite.added().empty();
    const auto result = has_range ? search(stage, *rewrite.fork()) : report::BisectResult{};
    auto fresh = result.findings;
    for (auto& finding : fresh) {
      // A slow commit that was amended to be less slow has made nothing newly slower.
      std::erase_if(finding.cases, [&](const auto& change) {
        const auto* whole = find_case(changes_, CaseName::of(change));
        return whole == nullptr || (change.verdict == Verdict::slower && whole->verdict != Verdict::slower);
      });
      finding.direction = direction_of(finding.cases);
    }
    std::erase_if(fresh,
                  [&](const Finding& one) { return one.cases.empty() || is_old(one, rewrite, standing); });
    if (traced_.finished) add_rest(left_by(fresh), result, Mover::force_push);
    for (const auto& finding : fresh) add(finding);
    return traced_;
  }

 private:
  report::BisectResult search(const std::string& stage, const std::string& good) {
    auto& workspace = job_.workspace();
    const auto range = range_between(workspace, {.commit = good}, {.commit = to_}, {});
    workspace.events(report::Note{fmt::format("Bisecting {}..{}, {}", short_hash(good), short_hash(to_),
                                              count_of(range.commits, "commit"))});
    auto searched = job_.with_focus(names_of(changes_), [&] {
      auto found = search_range(job_, stage, range, BrokenEnds::give_up);
      note_remedies(workspace, "", found.result);
      enter_submodules(job_, "", found);
      return found;
    });
    traced_.finished = searched.finished;
    // To the search, a workload that has none of these cases looks broken.
    const auto& kinds = searched.conclusion.caveats;
    for (std::size_t i = 0; i < searched.result.caveats.size(); ++i) {
      if (i >= kinds.size() || kinds[i].kind != bisect::Caveat::Kind::workloads_broken)
        traced_.caveats.push_back(searched.result.caveats[i]);
    }
    return std::move(searched.result);
  }

  [[nodiscard]] double threshold(const report::CaseChange& change) const {
    return threshold_of(job_.workspace().config, CaseName::of(change));
  }

  // A rebase that met a conflict changes a culprit's lines, but leaves its subject and its effect.
  [[nodiscard]] bool repeats(const Finding& finding, const report::Alert& alert,
                             const Rewrite& rewrite) const {
    if (!finding.commit || !alert.commit || std::ranges::count(rewrite.dropped(), *alert.commit) == 0)
      return false;
    const auto& told = alert.cause.finding;
    return told.details.front().subject == finding.details.front().subject &&
           std::ranges::all_of(finding.cases, [&](const auto& change) {
             const auto* then = find_case(told.cases, CaseName::of(change));
             return then != nullptr && undoes(reversed(change), *then, threshold(change));
           });
  }

  [[nodiscard]] bool is_old(const Finding& finding, const Rewrite& rewrite,
                            const std::vector<TrackedAlert>& standing) const {
    return std::ranges::all_of(finding.suspects,
                               [&](const auto& one) { return rewrite.twin_of(one).has_value(); }) ||
           std::ranges::any_of(standing,
                               [&](const auto& old) { return repeats(finding, old.alert, rewrite); });
  }

  [[nodiscard]] Changes left_by(const std::vector<Finding>& findings) const {
    auto left = changes_;
    for (auto& rest : left) {
      for (const auto& finding : findings) {
        if (const auto* part = find_case(finding.cases, CaseName::of(rest)))
          rest = followed_by(rest, reversed(*part), threshold(rest));
      }
    }
    return moved(left);
  }

  void add(const Finding& finding) {
    if (traced_.finished || finding.commit)
      traced_.moves.push_back({Mover::commit, from_, to_, finding, job_.id()});
  }

  // What no commit explains is a creep, where the search saw one.
  void add_rest(const Changes& rest, const report::BisectResult& result, Mover otherwise) {
    Focus creeping;
    for (const auto& creep : result.creeps) creeping.insert(CaseName::of(creep.change));
    Changes crept, others;
    for (const auto& change : rest)
      (creeping.contains(CaseName::of(change)) ? crept : others).push_back(change);
    add(Mover::creep, crept);
    add(otherwise, others);
  }

  void add(Mover mover, const Changes& cases) {
    if (cases.empty()) return;
    const double confidence = job_.workspace().config.confidence;
    traced_.moves.push_back({mover,
                             from_,
                             to_,
                             {.direction = direction_of(cases), .confidence = confidence, .cases = cases},
                             job_.id()});
  }

  Job& job_;
  std::string from_;
  std::string to_;
  Changes changes_;
  Traced traced_;
};

}  // namespace

Traced trace_moves(Job& job, const std::string& stage, const std::string& from, const std::string& to,
                   const Changes& changes, const std::vector<TrackedAlert>& standing) {
  if (changes.empty()) return {};
  Tracer tracer(job, from, to, changes);
  const auto rewrite = Rewrite::between(job.workspace().repository, from, to);
  return rewrite ? tracer.across(*rewrite, stage, standing) : tracer.along_history(stage);
}

}  // namespace culprit::jobs
