#include "investigate/follow_up.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "engine/comparison.hpp"
#include "investigate/explainer.hpp"

namespace culprit::investigate {
namespace {

// Each may cost two traced runs.
constexpr std::size_t cases_of_a_finding = 3;

// The builds that confirmed a culprit are the newest, so the cache has them unless it is very small.
std::optional<std::string> patches_on(engine::Workspace& workspace, const Revision& revision) {
  const auto copy = lab::clean_copy(workspace.config);
  if (!workspace.executor->are_cached({revision}, copy).front()) return {};
  const auto names = read_file(workspace.executor->build({revision, copy}).patch_list());
  return names.empty() ? "no patch" : names;
}

// The config may build a culprit differently from its parent, which may be the cause.
void note_remedies(engine::Workspace& workspace, const Culprit& culprit, Caveats& caveats) {
  const auto& [source, parent, commit] = culprit;
  if (workspace.executor->command_for(commit) != workspace.executor->command_for(parent)) {
    caveats.emplace_back(Caveat::other_command, Revision{commit});
  }
  if (workspace.config.build.patches.empty()) return;
  const auto after = patches_on(workspace, source.revision_at(commit));
  const auto before = patches_on(workspace, source.revision_at(parent));
  if (before && after && before != after) {
    caveats.emplace_back(Caveat::other_patches, Revision{commit}, *after, *before);
  }
}

// Any other commit that a finer axis asks for is of its own making, and stays out of the history.
Culprit culprit_in_library(engine::Workspace& workspace, const Finding& finding) {
  const auto commit = *finding.commit();
  const auto parent = workspace.repository.commit(commit).parents.at(0);
  const auto revision_at = [=, &workspace, toolchain = finding.after.toolchain](const std::string& wanted) {
    if (wanted != commit && wanted != parent) workspace.mark_private(wanted);
    return Revision{wanted, toolchain};
  };
  return {{workspace.repository, "", revision_at}, parent, commit};
}

// Whether the axis has one point, and its ends have the very files that were measured to blame the culprit.
bool is_already_measured(const git::Repository& library, const Culprit& culprit, const engine::Range& range) {
  if (range.revisions.size() != 2) return false;
  const auto& at = culprit.source.revision_at;
  const auto trees = library.content_hashes({range.revisions[0].commit, at(culprit.parent).commit,
                                             range.revisions[1].commit, at(culprit.commit).commit},
                                            {});
  return trees[0] == trees[1] && trees[2] == trees[3];
}

// Adds to `whole` the findings that refine `finding`, or else that finding itself.
void descend(const Investigation& investigation, const Culprit& culprit, Finding finding,
             engine::Searched& whole) {
  auto& result = whole.result;
  const auto axis =
      whole.finished ? open_finer_axis(investigation, culprit, finding, result.caveats) : std::nullopt;
  if (!axis) return result.findings.push_back(std::move(finding));

  engine::Searched inner{{.findings = {finding}}, {{1}}};
  if (is_already_measured(investigation.workspace.repository, culprit, axis->range)) {
    inner.result.findings.front().place = axis->place_of({1});
  } else {
    inner = search_along(investigation, *axis, engine::BrokenEnds::give_up);
  }
  whole.finished = inner.finished;
  const auto known = result.findings.size();
  for (std::size_t i = 0; i < inner.suspects.size(); ++i) {
    const auto& found = inner.result.findings[i];
    if (found.as<std::monostate>() != nullptr) continue;
    // The outer finding's two sides, with the inner one's measurements. It is right only if both are.
    Finding refined{found.place, found.direction, std::min(finding.confidence, found.confidence),
                    found.cases, finding.before,  finding.after};
    if (inner.suspects[i].size() == 1 && axis->culprit_at) {
      descend(investigation, axis->culprit_at(inner.suspects[i].front()), std::move(refined), whole);
    } else {
      result.findings.push_back(std::move(refined));
    }
  }
  if (result.findings.size() > known) return;
  if (axis->if_unplaced) result.caveats.push_back(*axis->if_unplaced);
  result.findings.push_back(std::move(finding));
}

// `ratio` is the reverted tree's to the bad end's. Undoing all of the culprit's step would make it 1 / step.
double recovered_share(double ratio, double step) { return (1 - ratio) / (1 - 1 / step); }

Revert try_revert(const Investigation& investigation, const Revision& bad, const Finding& finding) {
  auto& workspace = investigation.workspace;
  const auto culprit = *finding.commit();
  const auto [commit, conflicts] = workspace.repository.revert(culprit, bad.commit);
  Revert revert{revision_label(bad), conflicts};
  if (!commit) return revert;
  workspace.mark_private(*commit);

  const auto& step = finding.cases.front();
  const auto compared = engine::compare(
      workspace, investigation.job, {"revert " + culprit, names_of({step}), engine::BrokenEnds::give_up}, bad,
      {*commit, bad.toolchain, "the revert of " + short_hash(culprit)});
  revert.broken = compared.broken.has_value();
  const auto* change = find_case(compared.cases, CaseName::of(step));
  if (change == nullptr || !change->ratio || !(step.ratio > 0)) return revert;
  revert.recovered = recovered_share(*change->ratio, *step.ratio);
  if (change->interval) {
    const auto [low, high] = *change->interval;
    revert.interval = {recovered_share(low, *step.ratio), recovered_share(high, *step.ratio)};
    std::ranges::sort(*revert.interval);
  }
  return revert;
}

// Reverting the bad end itself gives its parent, which has been measured.
bool wants_revert(const engine::Workspace& workspace, const Revision& bad, const Finding& finding,
                  bool traced) {
  const auto when = workspace.config.revert;
  if (!finding.commit() || finding.direction != Direction::regression) return false;
  if (when == config::When::never || workspace.out_of_budget()) return false;
  if (!workspace.repository.is_ancestor(*finding.commit(), bad.commit)) return false;
  return when == config::When::always || (traced && *finding.commit() != bad.commit);
}

}  // namespace

void follow_up(const Investigation& investigation, const Revision& bad, engine::Searched& searched) {
  auto& workspace = investigation.workspace;
  auto& caveats = searched.result.caveats;
  for (auto& finding : std::exchange(searched.result.findings, {})) {
    if (!finding.commit()) {
      searched.result.findings.push_back(std::move(finding));
      continue;
    }
    const auto culprit = culprit_in_library(workspace, finding);
    note_remedies(workspace, culprit, caveats);
    descend(investigation, culprit, std::move(finding), searched);
  }

  Explainer explainer(workspace, investigation.job, caveats);
  for (auto& finding : searched.result.findings) {
    if (workspace.config.explain != config::When::never && explainer.sees_a_gpu())
      finding.explanations =
          explainer.explain(finding.before, finding.after, finding.cases, cases_of_a_finding).explanations;
    if (!wants_revert(workspace, bad, finding, !finding.explanations.empty())) continue;
    try {
      finding.revert = try_revert(investigation, bad, finding);
    } catch (const Error& error) {
      caveats.emplace_back(Caveat::revert_failed, Revision{*finding.commit()}, error.what());
    }
  }
}

}  // namespace culprit::investigate
