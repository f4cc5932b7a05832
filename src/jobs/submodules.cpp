// A search inside a submodule runs on private commits of the library, which differ only in where it points.
#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/follow_up.hpp"
#include "jobs/sources.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

// The library, or a submodule at any depth.
struct Nesting {
  git::Repository repository;
  std::string path;  // from the library's root, with a slash after it
  // The commit of the library that has this repository at a given commit.
  std::function<std::string(const std::string&)> in_library;
};

using Findings = std::vector<report::Finding>;

class Descent {
 public:
  Descent(Job& job, const std::string& toolchain, Searched& whole)
      : job_(job), workspace_(job.workspace()), toolchain_(toolchain), whole_(whole) {}

  // The findings that refine `finding`, which blames `culprit` of this level; or else that finding itself.
  Findings refine(const Nesting& level, const std::string& culprit, const report::Finding& finding) {
    const auto parents = level.repository.commit(culprit).parents;
    const auto moves = level.repository.moved_submodules("", culprit);
    if (moves.empty() || !whole_.finished) return {finding};

    // Step i has the first i submodules moved. If the commit changes files too, they are a last step.
    const bool edits = !only_moves(level.repository, culprit, moves.size());
    std::vector steps{parents.front()};
    for (const auto& move : moves) {
      steps.push_back(&move == &moves.back() && !edits
                          ? culprit
                          : level.repository.with_submodule_at(steps.back(), move.path, move.to));
    }
    if (edits) steps.push_back(culprit);
    Findings refined;
    for (const auto& [step, found] : guilty_steps(level, steps, finding)) {
      const auto inside = step < moves.size()
                              ? search_inside(level, moves[step], steps[step], steps[step + 1], found)
                              : Findings{found};
      refined.insert(refined.end(), inside.begin(), inside.end());
    }
    if (!refined.empty()) return refined;
    whole_.result.caveats.push_back(fmt::format("{} moves {}{}, and the runs did not tell which one matters.",
                                                short_hash(culprit), count_of(std::ssize(moves), "submodule"),
                                                edits ? " and edits files" : ""));
    return {finding};
  }

 private:
  static bool only_moves(const git::Repository& repository, const std::string& commit, std::size_t moves) {
    auto files = repository.changed_files("", commit);
    std::erase_if(files, [](const auto& file) { return file.path == ".gitmodules"; });
    return files.size() == moves;
  }

  // The outer finding's commit, with the inner one's measurements. It is right only if both are.
  static report::Finding measured_as(report::Finding outer, const report::Finding& inner) {
    outer.cases = inner.cases;
    outer.direction = inner.direction;
    outer.confidence = std::min(outer.confidence, inner.confidence);
    return outer;
  }

  std::vector<std::pair<std::size_t, report::Finding>> guilty_steps(const Nesting& level,
                                                                    const std::vector<std::string>& steps,
                                                                    const report::Finding& finding) {
    if (steps.size() == 2) return {{0, finding}};
    Range range{.graph = bisect::Graph::chain(steps.size()), .commits = std::ssize(steps) - 1};
    for (const auto& step : steps) {
      range.positions.push_back(std::ssize(range.revisions));
      range.revisions.push_back({.commit = level.in_library(step), .toolchain = toolchain_});
    }
    workspace_.events(report::Note{
        fmt::format("{} moves submodules: moving them one at a time", short_hash(steps.back()))});
    const auto searched = search(range);
    std::vector<std::pair<std::size_t, report::Finding>> guilty;
    for (std::size_t i = 0; i < searched.result.findings.size(); ++i) {
      const auto& suspects = searched.conclusion.findings[i].suspects;
      if (suspects.size() == 1)
        guilty.emplace_back(suspects.front() - 1, measured_as(finding, searched.result.findings[i]));
    }
    return guilty;
  }

  // `before` and `after` are commits of `outer` that differ by this move.
  Findings search_inside(const Nesting& outer, const git::SubmoduleMove& move, const std::string& before,
                         const std::string& after, report::Finding finding) {
    const auto path = outer.path + move.path;
    finding.submodule = {.path = path};
    const auto give_up = [&](const std::string& reason) {
      whole_.result.caveats.push_back(fmt::format("No commit inside {} is named: {}.", path, reason));
      return Findings{finding};
    };
    std::ignore = outer.repository.submodule(before, move.path);
    const Nesting level{
        outer.repository.submodule(after, move.path), path + "/", [&](const std::string& commit) {
          return outer.in_library(
              commit == move.to ? after : outer.repository.with_submodule_at(before, move.path, commit));
        }};
    const auto base =
        level.repository.contains(move.from) ? level.repository.merge_base(move.from, move.to) : std::nullopt;
    if (!base) return give_up("its two commits share no history");
    if (base == move.to)
      return give_up(
          fmt::format("it was moved back, from {} to {}", short_hash(move.from), short_hash(move.to)));

    const auto own = whole_range(level.repository, {.commit = move.from, .toolchain = toolchain_},
                                 {.commit = move.to, .toolchain = toolchain_}, {});
    auto range = own;
    for (auto& revision : range.revisions) revision.commit = level.in_library(revision.commit);
    workspace_.events(
        report::Note{fmt::format("Going on inside {}, {}", path, count_of(range.commits, "commit"))});
    const auto searched = search(range);

    Findings found;
    for (std::size_t i = 0; i < searched.result.findings.size(); ++i) {
      auto inner = measured_as(finding, searched.result.findings[i]);
      for (const auto node : searched.conclusion.findings[i].suspects) {
        inner.submodule->suspects.push_back(own.revisions[node].commit);
      }
      for (auto& one : named(level, std::move(inner))) found.push_back(std::move(one));
    }
    return found.empty() ? give_up("the runs confirmed none") : found;
  }

  Findings named(const Nesting& level, report::Finding finding) {
    auto& inside = *finding.submodule;
    if (inside.suspects.size() != 1) return {finding};
    inside.commit = inside.suspects.front();
    inside.details = summarise(level.repository, *inside.commit, true);
    keep_source(workspace_.database, level.repository, *inside.commit);
    return refine(level, *inside.commit, finding);
  }

  Searched search(const Range& range) {
    const auto stage =
        "submodules " + range.revisions[range.graph.good].commit + ".." + range.revisions.back().commit;
    auto searched = search_range(job_, stage, range, BrokenEnds::give_up);
    whole_.finished = whole_.finished && searched.finished;
    return searched;
  }

  Job& job_;
  Workspace& workspace_;
  const std::string& toolchain_;
  Searched& whole_;
};

}  // namespace

void enter_submodules(Job& job, const std::string& toolchain, Searched& searched) {
  auto& workspace = job.workspace();
  Descent descent(job, toolchain, searched);
  Findings refined;
  for (const auto& finding : searched.result.findings) {
    if (!finding.commit) {
      refined.push_back(finding);
      continue;
    }
    const auto parents = workspace.repository.commit(*finding.commit).parents;
    const Nesting library{workspace.repository, "", [&](const std::string& commit) {
                            if (commit != finding.commit && commit != parents.front())
                              workspace.mark_private(commit);
                            return commit;
                          }};
    for (auto& one : descent.refine(library, *finding.commit, finding)) refined.push_back(std::move(one));
  }
  searched.result.findings = std::move(refined);
}

}  // namespace culprit::jobs
