// The axes within a culprit that moves submodules: which move matters, and then which commit in there. They
// run on private commits of the library, which differ only in where it points.
#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "investigate/axes/commits.hpp"

namespace culprit::investigate {
namespace {

std::string submodule_stage(const engine::Range& range) {
  return "submodules " + range.revisions[range.graph.good].commit + ".." + range.revisions.back().commit;
}

// Point i has the first i submodules moved. If the commit changes files too, they are a last point.
Axis along_moves(const Culprit& culprit, const std::vector<git::SubmoduleMove>& moves, bool edits,
                 const Place& place) {
  const auto& source = culprit.source;
  std::vector steps{culprit.parent};
  for (std::size_t i = 0; i + (edits ? 0 : 1) < moves.size(); ++i)
    steps.push_back(source.repository.with_submodule_at(steps.back(), moves[i].path, moves[i].to));
  steps.push_back(culprit.commit);
  std::vector<Revision> revisions;
  std::ranges::transform(steps, std::back_inserter(revisions), source.revision_at);
  const auto range = engine::Range::chain(std::move(revisions));
  return {
      .stage = submodule_stage(range),
      .title = fmt::format("{} moves submodules: moving them one at a time", short_hash(culprit.commit)),
      .range = range,
      .place_of = [=](const engine::Nodes& suspects) { return suspects.size() == 1 ? place : Place(); },
      .culprit_at =
          [=](bisect::NodeId node) {
            return Culprit{source, steps[node - 1], steps[node]};
          },
      .if_unplaced = Caveat(Caveat::move_unknown, Revision{culprit.commit},
                            count_of(std::ssize(moves), "submodule") + (edits ? " and edits files" : ""))};
}

Source source_inside(const Culprit& outer, const git::SubmoduleMove& move) {
  const auto& repository = outer.source.repository;
  std::ignore = repository.submodule(outer.parent, move.path);  // This fetches what the old commit needs.
  return {repository.submodule(outer.commit, move.path), outer.source.path + move.path + "/",
          [=](const std::string& commit) {
            return outer.source.revision_at(commit == move.to ? outer.commit
                                                              : outer.source.repository.with_submodule_at(
                                                                    outer.parent, move.path, commit));
          }};
}

// The commits of the one submodule that `outer` moves.
std::optional<Axis> along_submodule(db::Database& database, const Culprit& outer,
                                    const git::SubmoduleMove& move, Finding& finding, Caveats& caveats) {
  const InSubmodule unnamed{finding.commits(), outer.source.path + move.path};
  finding.place = unnamed;
  const auto none_because = [&](const std::string& reason) {
    return Caveat(Caveat::none_inside, unnamed.path, reason);
  };
  const auto source = source_inside(outer, move);
  const auto& repository = source.repository;
  const auto base = repository.contains(move.from) ? repository.merge_base(move.from, move.to) : std::nullopt;
  if (!base || base == move.to) {
    caveats.emplace_back(none_because(
        !base ? "its two commits share no history"
              : fmt::format("it was moved back, from {} to {}", short_hash(move.from), short_hash(move.to))));
    return {};
  }

  auto range = whole_range(repository, {move.from}, {move.to}, {});
  std::vector<std::string> commits;
  for (auto& revision : range.revisions) revision = source.revision_at(commits.emplace_back(revision.commit));
  return Axis{
      .stage = submodule_stage(range),
      .title = fmt::format("Going on inside {}, {}", unnamed.path, count_of(range.points, "commit")),
      .range = range,
      .place_of =
          [=, &database](const engine::Nodes& nodes) {
            std::vector<std::string> suspects;
            for (const auto node : nodes) suspects.push_back(commits[node]);
            return InSubmodule{unnamed.moved_by, unnamed.path,
                               among_commits(database, source.repository, suspects)};
          },
      .culprit_at =
          [=](bisect::NodeId node) {
            return Culprit{source, source.repository.commit(commits[node]).parents.at(0), commits[node]};
          },
      .if_unplaced = none_because("the runs confirmed none")};
}

std::optional<Axis> open_submodules(const Investigation& investigation, const Culprit& culprit,
                                    Finding& finding, Caveats& caveats) {
  const auto& repository = culprit.source.repository;
  const auto moves = repository.moved_submodules(culprit.parent, culprit.commit);
  if (moves.empty()) return {};
  auto files = repository.changed_files(culprit.parent, culprit.commit);
  std::erase_if(files, [](const auto& file) { return file.path == ".gitmodules"; });
  const bool edits = files.size() != moves.size();
  if (edits || moves.size() > 1) return along_moves(culprit, moves, edits, finding.place);
  return along_submodule(investigation.workspace.database, culprit, moves.front(), finding, caveats);
}

const FinerAxis submodules(10, open_submodules);

}  // namespace

}  // namespace culprit::investigate
