// A search ends on any commit that made the change. Where that one was undone, another made it again.
#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "engine/thresholds.hpp"
#include "investigate/axes/commits.hpp"
#include "investigate/axes/undoing.hpp"

namespace culprit::investigate {
namespace {

// Each costs two builds.
constexpr std::size_t most_undoings_measured = 3;

class Relandings {
 public:
  Relandings(const Investigation& investigation, const CommitSearch& search, engine::Searched& whole)
      : job_(investigation.job),
        workspace_(investigation.workspace),
        stage_(search.stage),
        good_(search.good),
        bad_(search.bad),
        scope_(search.scope),
        whole_(whole),
        waiting_(std::exchange(whole.result.findings, {})) {}

  // Its undoing is news, so that stays a finding whatever comes after it.
  void follow_older(const Finding& finding) {
    const auto undoings = undoings_of(workspace_.repository, *finding.commit(), good_.commit, bad_.commit);
    const auto found = std::ranges::find_if(waiting_, [&](const auto& one) {
      return std::ranges::count(undoings, one.commit().value_or("")) > 0;
    });
    if (found != waiting_.end()) {
      whole_.result.findings.push_back(*found);
      waiting_.erase(found);
    } else if (auto step = measure_undoing(finding, undoings)) {
      search_on(finding, *step);
      append(whole_.result.findings, std::move(step->findings));
    }
  }

  // Oldest first, for each undoing replaces what was found after it.
  void follow_findings() {
    while (!waiting_.empty()) {
      const auto finding = waiting_.front();
      waiting_.erase(waiting_.begin());
      if (!finding.commit() || stands(finding)) whole_.result.findings.push_back(finding);
    }
    put_in_order(whole_.result.findings);
    if (!reopened_.empty()) take_stock();
    for (const auto& finding : whole_.result.findings) {
      if (finding.commit()) mention_earlier_landings(*finding.commit());
    }
  }

 private:
  bool stands(const Finding& finding) {
    const auto commit = *finding.commit();
    const auto undoings = undoings_of(workspace_.repository, commit, commit, bad_.commit);
    if (undoings.empty()) return true;
    auto step = measure_undoing(finding, undoings);
    if (!step && whole_.finished) return true;
    if (!step) {
      reopened_.merge(names_of(finding.cases));
      remark({Caveat::perhaps_undone, Revision{commit}, finding.cases.front(), Revision{undoings.front()}});
      return false;
    }
    search_on(finding, *step);
    const bool wholly = std::ranges::all_of(finding.cases, [&](const auto& change) {
      const auto name = CaseName::of(change);
      const auto* back = find_case(step->ends, name);
      return back != nullptr && undoes(*back, change, engine::threshold_of(workspace_.config, name));
    });
    if (!wholly) {
      append(whole_.result.findings, std::move(step->findings));
      return true;
    }
    mentioned_.insert(step->bad.commit);
    remark({Caveat::undone, Revision{commit}, finding.cases.front(), Revision{step->bad.commit}});
    return false;
  }

  // The first of the commits that is measured to move the finding's cases back, against its parent.
  std::optional<BisectResult> measure_undoing(const Finding& finding, std::vector<std::string> undoings) {
    undoings.resize(std::min(undoings.size(), most_undoings_measured));
    const auto moves_back = [&](const CaseChange& change) {
      const auto* first = find_case(finding.cases, CaseName::of(change));
      return first != nullptr && first->verdict != change.verdict;
    };
    for (const auto& commit : undoings) {
      if (!whole_.finished) break;
      const auto parent = workspace_.repository.commit(commit).parents.at(0);
      const bool skipped =
          std::ranges::count(scope_.skipped, commit) + std::ranges::count(scope_.skipped, parent) > 0;
      engine::Searched step;
      if (!skipped) {
        workspace_.events(Message{
            fmt::format("Checking whether {} undid {}", short_hash(commit), short_hash(*finding.commit()))});
        step = search(finding, at(parent), at(commit), {.first_parent = true});
      }
      auto& result = step.result;
      result.bad = at(commit);
      if (!result.findings.empty() && std::ranges::any_of(result.findings.front().cases, moves_back))
        return std::move(result);
      if (whole_.finished && result.outcome == Outcome::inconclusive) {
        remark({Caveat::undoing_unmeasured, Revision{commit}, Revision{*finding.commit()},
                Revision{bad_.commit}});
      }
    }
    return {};
  }

  // Replaces what was found of these cases, from the undoing on, by a search that starts there.
  void search_on(const Finding& finding, const BisectResult& step) {
    const auto& undoing = step.bad;
    reopened_.merge(names_of(finding.cases));
    for (auto& later : waiting_) {
      if (!workspace_.repository.is_ancestor(undoing.commit, later.after.commit)) continue;
      std::erase_if(later.cases,
                    [&](const auto& one) { return find_case(finding.cases, CaseName::of(one)); });
      later.direction = direction_of(later.cases);
    }
    std::erase_if(waiting_, [](const auto& one) { return one.cases.empty(); });
    if (undoing.commit == bad_.commit) return;

    workspace_.events(Message{fmt::format("Searching on from {}", short_hash(undoing.commit))});
    auto rest = search(finding, undoing, bad_, scope_);
    append_new(whole_.result.caveats, rest.result.caveats);
    for (auto& found : rest.result.findings) {
      const auto same = std::ranges::find(waiting_, found.suspects(), &Finding::suspects);
      if (same == waiting_.end()) {
        waiting_.push_back(std::move(found));
        continue;
      }
      append(same->cases, found.cases);
      sort_worst_first(same->cases);
      same->direction = direction_of(same->cases);
    }
    put_in_order(waiting_);
  }

  engine::Searched search(const Finding& finding, const Revision& from, const Revision& to,
                          const Scope& scope) {
    const auto stage = fmt::format("{}/after {}/{}..{}", stage_, *finding.commit(), from.commit, to.commit);
    auto searched = search_commits_once({workspace_, job_, names_of(finding.cases)},
                                        {stage, "", from, to, scope, engine::BrokenEnds::give_up});
    whole_.finished = whole_.finished && searched.finished;
    return searched;
  }

  void take_stock() {
    auto& result = whole_.result;
    const auto is_reopened = [&](const auto& change) { return reopened_.contains(CaseName::of(change)); };
    auto ends = moved(result.ends);
    std::erase_if(ends, std::not_fn(is_reopened));
    std::erase_if(result.unexplained, is_reopened);
    append(result.unexplained, engine::left_by(workspace_.config, ends, result.findings));
    if (!std::ranges::all_of(result.findings, [](const auto& one) { return one.commit().has_value(); })) {
      result.outcome = Outcome::narrowed;
    } else {
      const bool complete = !result.findings.empty() && moved(result.unexplained).empty();
      result.outcome = complete ? Outcome::found : Outcome::inconclusive;
    }
  }

  void mention_earlier_landings(const std::string& commit) {
    for (const auto& [landing, undoing] : earlier_landings(workspace_.repository, commit, good_.commit)) {
      if (!mentioned_.insert(undoing).second) continue;
      remark({Caveat::landed_before, Revision{commit}, Revision{landing}, Revision{undoing}});
    }
  }

  void put_in_order(std::vector<Finding>& findings) const {
    if (findings.size() < 2) return;
    std::map<std::string, std::size_t> positions;
    for (const auto& node : workspace_.repository.range(good_.commit, bad_.commit))
      positions.emplace(node.hash, positions.size());
    std::ranges::stable_sort(findings, {}, [&](const auto& one) { return positions.at(one.after.commit); });
  }

  void remark(const Caveat& caveat) { append_new(whole_.result.caveats, Caveats{caveat}); }

  [[nodiscard]] Revision at(const std::string& commit) const {
    return {.commit = commit, .toolchain = bad_.toolchain};
  }

  engine::Job& job_;
  engine::Workspace& workspace_;
  std::string stage_;
  Revision good_;
  Revision bad_;
  Scope scope_;
  engine::Searched& whole_;
  std::vector<Finding> waiting_;
  Focus reopened_;                   // the cases of which the first search's conclusion no longer holds
  std::set<std::string> mentioned_;  // undoings
};

}  // namespace

void search_relandings(const Investigation& investigation, const CommitSearch& search,
                       engine::Searched& searched, const std::vector<Finding>& older) {
  Relandings relandings(investigation, search, searched);
  for (const auto& finding : older) relandings.follow_older(finding);
  relandings.follow_findings();
}

}  // namespace culprit::investigate
