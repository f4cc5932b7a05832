#include "investigate/follow_up.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "base/files.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "engine/commands.hpp"
#include "engine/comparison.hpp"
#include "investigate/advice.hpp"
#include "investigate/explainer.hpp"
#include "investigate/isolation/isolation.hpp"
#include "investigate/isolation/mixes.hpp"
#include "wording/words.hpp"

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

// Whether the axis has one point, and its ends have the very files that were measured to blame the culprit.
bool is_already_measured(const git::Repository& library, const Culprit& culprit, const engine::Range& range) {
  if (range.revisions.size() != 2) return false;
  const auto& at = culprit.source.revision_at;
  const auto trees = library.content_hashes({range.revisions[0].commit, at(culprit.parent).commit,
                                             range.revisions[1].commit, at(culprit.commit).commit},
                                            {});
  return trees[0] == trees[1] && trees[2] == trees[3];
}

// Installers change a name's case and its punctuation.
bool is_same_name(const std::string& one, const std::string& other) {
  return std::ranges::equal(one, other, [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b) || (std::ispunct(a) != 0 && std::ispunct(b) != 0);
  });
}

// Adds to `whole` the findings that refine `finding`, or else that finding itself. `innermost` gets the
// culprits that open no finer axis, by the places of their findings.
void descend(const Investigation& investigation, const Culprit& culprit, Finding finding,
             engine::Searched& whole, std::map<std::size_t, Culprit>& innermost) {
  auto& result = whole.result;
  const auto axis =
      whole.finished ? open_finer_axis(investigation, culprit, finding, result.caveats) : std::nullopt;
  if (!axis) {
    innermost.emplace(result.findings.size(), culprit);
    return result.findings.push_back(std::move(finding));
  }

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
    refined.packages = finding.packages;
    if (const auto* dependency = refined.as<InDependency>()) {
      std::erase_if(refined.packages,
                    [&](const PackageChange& one) { return is_same_name(one.name, dependency->name); });
    }
    if (inner.suspects[i].size() == 1 && axis->culprit_at) {
      descend(investigation, axis->culprit_at(inner.suspects[i].front()), std::move(refined), whole,
              innermost);
    } else {
      result.findings.push_back(std::move(refined));
    }
  }
  if (result.findings.size() > known) return;
  if (inner.broken) {
    result.caveats.emplace_back(Caveat::none_inside, Revision{finding.commit().value_or(culprit.commit)},
                                inner.broken->cause());
  } else if (axis->if_unplaced) {
    result.caveats.push_back(*axis->if_unplaced);
  }
  result.findings.push_back(std::move(finding));
}

Revert try_revert(const Investigation& investigation, const Revision& bad, const Finding& finding) {
  auto& workspace = investigation.workspace;
  const auto culprit = *finding.commit();
  const auto [commit, conflicts] = workspace.repository.revert(culprit, bad.commit);
  Revert revert{revision_label(bad), conflicts};
  if (!commit) return revert;
  workspace.mark_private(*commit);

  // The remedy may be this very revert.
  if (finding.remedy &&
      finding.remedy->patch == workspace.repository.patch_to_apply(bad.commit, *commit, "") &&
      finding.remedy->onto_commit == bad.commit) {
    revert.recovered = finding.remedy->recovered;
    revert.interval = finding.remedy->interval;
    return revert;
  }
  const auto& step = finding.cases.front();
  const auto compared = engine::compare(
      workspace, investigation.job, {"revert " + culprit, names_of({step}), engine::BrokenEnds::give_up}, bad,
      {*commit, bad.toolchain, "the revert of " + short_hash(culprit)});
  revert.broken = compared.broken.has_value();
  const auto* change = find_case(compared.cases, CaseName::of(step));
  if (change == nullptr) return revert;
  const auto [value, interval] = share_recovered(*change, step);
  revert.recovered = value;
  revert.interval = interval;
  return revert;
}

// Reverting the bad end itself gives its parent, which has been measured. A search by way of prebuilt
// versions has not built the bad end, and its builds are too dear to make unasked.
bool wants_revert(const engine::Workspace& workspace, const Revision& bad, const Finding& finding,
                  bool traced) {
  const auto when = workspace.config.revert;
  if (!finding.commit() || finding.direction != Direction::regression) return false;
  if (when == config::When::never || workspace.out_of_budget()) return false;
  if (!workspace.repository.is_ancestor(*finding.commit(), bad.commit)) return false;
  return when == config::When::always ||
         (traced && *finding.commit() != bad.commit && !workspace.config.prebuilt);
}

// Only a search goes on into a dependency. It finds its builds kept.
std::string command_to_isolate(const engine::Workspace& workspace, const Finding& finding) {
  const bool is_inside = finding.as<InDependency>() != nullptr;
  return engine::command_for_case(workspace, is_inside ? "bisect" : "isolate", finding.before, finding.after,
                                  finding.cases.front()) +
         (is_inside ? " --isolate=always" : "");
}

// Unasked, it may take half as many builds as the search measured revisions, and always two.
bool is_cheap_to_isolate(const config::Config& config, const Culprit& culprit, const BisectResult& result) {
  if (config.prebuilt && culprit.source.is_library()) return false;
  return builds_to_isolate(culprit, result.hints.has_value()) <=
         std::max(2L, std::ssize(result.measured) / 2);
}

void add_isolation(const Investigation& investigation, const Culprit& culprit, const Revision& bad,
                   Finding& finding, engine::Searched& searched) {
  const auto& workspace = investigation.workspace;
  const auto when = workspace.config.isolate;
  auto& caveats = searched.result.caveats;
  const bool is_asked = when == config::When::always;
  if (when == config::When::never || (!is_asked && finding.direction != Direction::regression)) return;
  try {
    if (workspace.out_of_budget() ||
        !(is_asked || is_cheap_to_isolate(workspace.config, culprit, searched.result))) {
      if (culprit.source.path.empty()) finding.to_isolate = command_to_isolate(workspace, finding);
      return;
    }
    // Git does not hand the objects that we lend on to a submodule's commands.
    if (!culprit.source.dependency.empty() && !culprit.source.path.empty())
      throw Error("it lies in a submodule of a dependency, which the build fetches by itself");
    const bool leads_to_bad = workspace.repository.is_ancestor(*finding.commit(), bad.commit);
    auto isolated =
        isolate(investigation, culprit, finding.cases, leads_to_bad ? bad : finding.after, caveats);
    finding.isolation = std::move(isolated.isolation);
    finding.remedy = std::move(isolated.remedy);
    if (finding.remedy && (searched.result.findings.size() > 1 || !investigation.focus.empty()))
      finding.remedy->of = *finding.commit();
  } catch (const Error& error) {
    investigation.job.checkpoint();  // A cancelled job ends here.
    caveats.emplace_back(Caveat::not_isolated, Revision{culprit.commit}, error.what());
  }
}

// The cause, the lines and the revert can take longer than the search, and the commit is already of use.
void name_culprits(const engine::Workspace& workspace, const std::vector<Finding>& findings) {
  const auto& config = workspace.config;
  constexpr auto never = config::When::never;
  if (config.explain == never && config.isolate == never && config.revert == never) return;
  for (const auto& finding : findings) {
    if (finding.commit()) workspace.events(Message{"Confirmed: " + headline(finding)});
  }
}

}  // namespace

void follow_up(const Investigation& investigation, const Revision& bad, engine::Searched& searched) {
  auto& workspace = investigation.workspace;
  auto& caveats = searched.result.caveats;
  std::map<std::size_t, Culprit> innermost;
  for (auto& finding : std::exchange(searched.result.findings, {})) {
    if (!finding.commit()) {
      searched.result.findings.push_back(std::move(finding));
      continue;
    }
    const auto commit = *finding.commit();
    const auto culprit = culprit_between(workspace, {workspace.repository.commit(commit).parents.at(0)},
                                         {commit, finding.after.toolchain});
    note_remedies(workspace, culprit, caveats);
    descend(investigation, culprit, std::move(finding), searched, innermost);
  }

  name_culprits(workspace, searched.result.findings);
  Explainer explainer(workspace, investigation.job, caveats);
  for (auto& finding : searched.result.findings) {
    add_advice(investigation, bad, searched.finished, finding);
    Explainer::Account account;
    if (workspace.config.explain != config::When::never)
      account = explainer.explain(finding.before, finding.after, finding.cases, cases_of_a_finding);
    finding.explanations = std::move(account.explanations);
    if (const auto culprit = innermost.find(&finding - searched.result.findings.data());
        culprit != innermost.end())
      add_isolation(investigation, culprit->second, bad, finding, searched);
    if (!wants_revert(workspace, bad, finding, !account.traces.empty())) continue;
    try {
      finding.revert = try_revert(investigation, bad, finding);
    } catch (const Error& error) {
      caveats.emplace_back(Caveat::revert_failed, Revision{*finding.commit()}, error.what());
    }
  }
}

}  // namespace culprit::investigate
