#include "lab/guard.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace culprit::lab {
namespace {

constexpr Seconds glance{0.05};
// The driver can list a process of our own for a moment after its exit.
constexpr Seconds linger{1};
// On a card that short jobs share, each stranger has a new id. So after this many we put up with them all.
constexpr int most_times_to_give_up = 3;

// A heavy kernel always meets the power cap, so that is part of its speed.
std::vector<std::string> faults_of(const gpu::DeviceState& state) {
  auto faults = state.throttling;
  std::erase(faults, "power cap");
  return faults;
}

void add_caveats(std::set<std::string>& caveats, const gpu::DeviceState& state) {
  if (!state.processes.empty())
    caveats.insert("Another process was on the GPU during some runs, which makes them noisier.");
  for (const auto& fault : faults_of(state))
    caveats.insert(fmt::format("The GPU was throttled ({}) during some runs.", fault));
}

std::string conditions_json(const gpu::Device& device, const gpu::DeviceState& state) {
  nlohmann::json details{{"gpu_uuid", device.uuid},
                         {"cuda_version", device.cuda_version},
                         {"throttling", state.throttling},
                         {"other_processes", state.processes.size()}};
  if (state.sm_clock_mhz) details["sm_clock_mhz"] = *state.sm_clock_mhz;
  if (state.memory_clock_mhz) details["memory_clock_mhz"] = *state.memory_clock_mhz;
  if (state.temperature_celsius) details["temperature_celsius"] = *state.temperature_celsius;
  return details.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Guard::Guard(gpu::Device device, Senses senses, Seconds patience, Tell tell)
    : device_(std::move(device)), senses_(std::move(senses)), patience_(patience), tell_(std::move(tell)) {}

RoundOutput Guard::measure(std::size_t runs, const std::function<RunOutput(std::size_t)>& make_run) {
  RoundOutput round;
  auto& conditions = round.conditions;
  wait_for_the_card();
  for (int repeats = 0; round.runs.size() < runs;) {
    round.runs.push_back(make_run(round.runs.size()));
    const auto state = look_until_alone(linger);
    const auto trouble = disturbance(state);
    if (trouble.empty() || repeats++ >= most_repeats) {
      put_up_with(state);
      add_caveats(conditions.caveats, state);
      conditions.details = conditions_json(device_, state);
      continue;
    }
    tell_(fmt::format("Repeating a round of runs: {}.", trouble));
    conditions = {.discarded_runs = conditions.discarded_runs + std::ssize(round.runs)};
    round.runs.clear();
    wait_for_the_card();
  }
  return round;
}

bool Guard::has_stranger(const gpu::DeviceState& state) const {
  return times_given_up_ < most_times_to_give_up &&
         std::ranges::any_of(state.processes,
                             [&](unsigned process) { return !neighbours_.contains(process); });
}

gpu::DeviceState Guard::look_until_alone(Seconds limit) const {
  auto state = senses_.look();
  for (Seconds waited{}; has_stranger(state) && waited < limit; waited += glance) {
    senses_.sleep(glance);
    state = senses_.look();
  }
  return state;
}

void Guard::wait_for_the_card() {
  if (!has_stranger(look_until_alone(std::min(linger, patience_)))) return;
  if (patience_ > linger)
    tell_(fmt::format("Another process is on the GPU. Waiting up to {} for it to end.",
                      format_duration(patience_)));
  auto state = look_until_alone(patience_ - linger);
  state.throttling.clear();
  put_up_with(state);
}

std::string Guard::disturbance(const gpu::DeviceState& state) const {
  if (has_stranger(state)) return "another process came onto the GPU";
  if (accepts_throttling_ || faults_of(state).empty()) return "";
  return fmt::format("the GPU was throttled ({})", join(faults_of(state), ", "));
}

void Guard::put_up_with(const gpu::DeviceState& state) {
  accepts_throttling_ = accepts_throttling_ || !faults_of(state).empty();
  if (!has_stranger(state)) return;
  tell_("Going on beside another process on the GPU.");
  neighbours_.insert(state.processes.begin(), state.processes.end());
  ++times_given_up_;
}

}  // namespace culprit::lab
