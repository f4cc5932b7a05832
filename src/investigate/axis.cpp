#include "investigate/axis.hpp"

#include <map>

namespace culprit::investigate {
namespace {

std::multimap<int, Opener>& openers() {
  static std::multimap<int, Opener> all;
  return all;
}

}  // namespace

engine::Searched search_along(const Investigation& investigation, const Axis& axis,
                              engine::BrokenEnds broken_ends) {
  const auto& [workspace, job, focus] = investigation;
  if (!axis.title.empty()) workspace.events(Message{axis.title});
  auto searched = engine::search(workspace, job, {axis.stage, focus, broken_ends}, axis.range);
  for (std::size_t i = 0; i < searched.suspects.size(); ++i)
    searched.result.findings[i].place = axis.place_of(searched.suspects[i]);
  return searched;
}

FinerAxis::FinerAxis(int rank, Opener open) { openers().emplace(rank, open); }

std::optional<Axis> open_finer_axis(const Investigation& investigation, const Culprit& culprit,
                                    Finding& finding, Caveats& caveats) {
  for (const auto& [rank, open] : openers()) {
    try {
      auto axis = open(investigation, culprit, finding, caveats);
      if (axis && axis->range.revisions.size() > 1) return axis;
    } catch (const Error& error) {
      caveats.emplace_back(Caveat::none_inside, Revision{culprit.commit}, error.what());
    }
  }
  return {};
}

}  // namespace culprit::investigate
