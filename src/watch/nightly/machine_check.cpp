#include "watch/nightly/machine_check.hpp"

#include "watch/nightly/stages.hpp"

namespace culprit::watch {
namespace {

std::string compilers_in(const std::vector<Step>& steps) {
  for (const auto& step : steps) {
    if (const auto* round = std::get_if<Round>(&step)) return round->runs.at(0).environment.compilers;
  }
  return "";
}

}  // namespace

std::optional<MachineCheck> check_machine(engine::Workspace& workspace, engine::Job& job, const Watch& watch,
                                          const std::string& head, const std::vector<Step>& steps) {
  const auto& config = workspace.config;
  MachineCheck check{levels_of(config, steps, head), observe_surroundings(workspace, compilers_in(steps))};
  const auto now = levels_of(config, steps, watch.last);
  learn_noise(config, watch.levels, now, check.levels);
  const bool altered = is_altered(watch.surroundings, check.surroundings);
  const auto seen = shifts(config, watch.levels, now, altered);
  if (seen.empty()) return check;

  const std::string stage = "machine";
  if (!survey_commit(workspace, job, stage, watch.last).finished) return {};
  auto confirmed =
      shifts(config, watch.levels, levels_of(config, job.journal().steps_of({stage}), watch.last), altered);
  std::erase_if(confirmed, [&](const auto& shift) {
    const auto* first = find_case(seen, CaseName::of(shift));
    return first == nullptr || first->verdict != shift.verdict;
  });
  if (confirmed.empty()) return check;
  const Finding finding{.direction = direction_of(confirmed), .cases = confirmed};
  check.alert = {.state = AlertState::environment,
                 .cases = confirmed,
                 .cause = {Mover::machine, watch.last, watch.last, finding, job.id()},
                 .differences = differences(watch.surroundings, check.surroundings)};
  return check;
}

}  // namespace culprit::watch
