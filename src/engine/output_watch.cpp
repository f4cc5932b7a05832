#include "engine/output_watch.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "config/case_policy.hpp"
#include "engine/timer_step.hpp"
#include "formats/direction.hpp"
#include "formats/figure_changes.hpp"
#include "formats/figures.hpp"
#include "formats/unread.hpp"
#include "wording/words.hpp"

namespace culprit::engine {
namespace {

// The runs of one workload at one revision that gave a result.
struct WatchedSide {
  std::string commit;
  std::string label;
  std::vector<const Run*> runs;
};

WatchedSide watched_side(const std::vector<Run>& runs, const Revision& revision,
                         const std::string& workload) {
  WatchedSide side{revision.commit, revision_label(revision)};
  for (const auto& run : runs) {
    if (run.commit == revision.commit && run.environment.toolchain == revision.toolchain &&
        run.workload == workload && !run.readings.empty())
      side.runs.push_back(&run);
  }
  return side;
}

// By case, metric and unit.
using TimingsByCase = std::map<std::array<std::string_view, 3>, Timings>;

TimingsByCase timings_of(const WatchedSide& side) {
  TimingsByCase all;
  for (const auto* run : side.runs) {
    std::map<std::string_view, std::vector<double>> steps;
    for (const auto& note : run->notes) {
      if (note.kind == Note::Kind::rounded)
        steps[note.case_name].push_back(parse_number(note.text).value_or(0));
    }
    for (const auto& reading : run->readings) {
      if (!reading.decides || reading.samples.empty()) continue;
      auto& timings = all[{reading.case_name, reading.metric, reading.unit}];
      timings.runs.push_back(reading.samples);
      // A note does not say which of the case's metrics it is about.
      for (const double step : steps[reading.case_name]) {
        if (std::ranges::all_of(reading.samples, [&](double sample) { return is_on_step(sample, step); }))
          timings.printed_step = std::max(timings.printed_step, step);
      }
    }
  }
  return all;
}

// Whether anything was read but constants in unknown units, such as a program prints of its settings.
bool has_measurement(const WatchedSide& side) {
  if (std::ranges::all_of(side.runs, &Run::timed_whole)) return false;
  return std::ranges::any_of(timings_of(side), [](const auto& one) {
    const auto& runs = one.second.runs;
    return formats::is_known_unit(one.first[2]) || std::ranges::count(runs, runs.front()) < std::ssize(runs);
  });
}

formats::UnreadSide unread_lines(const WatchedSide& side, bool (*wanted)(std::string_view)) {
  formats::UnreadSide unread{side.commit};
  for (const auto* run : side.runs) {
    auto& lines = unread.runs.emplace_back();
    for (const auto& note : run->notes) {
      if (note.kind == Note::Kind::unread && wanted(note.text)) lines.push_back(note.text);
    }
  }
  return unread;
}

std::optional<Caveat> new_alarm(const WatchedSide& before, const WatchedSide& after) {
  std::set<std::string> known;
  for (const auto& lines : unread_lines(before, formats::is_alarm).runs) {
    for (const auto& line : lines) known.insert(formats::LogLine(line).shape());
  }
  for (const auto& lines : unread_lines(after, formats::is_alarm).runs) {
    for (const auto& line : lines) {
      if (known.contains(formats::LogLine(line).shape())) continue;
      return Caveat(Caveat::wrong_result, after.label, line, before.label);
    }
  }
  return {};
}

std::string cure_for(const formats::FigureChange& change) {
  if (!change.rule) return "If it is a result, read it with --regex.";
  const auto regex = shell_quote(change.rule->pattern);
  if (change.unit.empty())
    return fmt::format("To read it, add --regex {} and, if more is better, --better higher.", regex);
  return fmt::format("To read it, add --regex {} --unit {} to the command.", regex, shell_quote(change.unit));
}

OutputWatch::Doubts doubt_figures(const config::Config& config, const config::Workload& workload,
                                  const WatchedSide& before, const WatchedSide& after,
                                  const std::set<Verdict>& verdicts) {
  const bool blind = !has_measurement(before) && !has_measurement(after);
  const bool slower = verdicts.contains(Verdict::slower);
  if (workload.parsing.format == "wall" || (!blind && (slower || !config.only_cases.empty()))) return {};
  // Alarms are kept from a tool's own format too, where their figures are no news.
  const auto wanted = blind ? +[](std::string_view) { return true; }
                            : +[](std::string_view line) { return !formats::is_alarm(line); };
  auto changes = formats::figure_changes(unread_lines(before, wanted), unread_lines(after, wanted),
                                         config::policy_for(config, {.case_name = workload.name}).threshold);
  // A speed-up moves other figures with it.
  if (verdicts.contains(Verdict::faster)) std::erase_if(changes, [](const auto& one) { return !one.worse; });
  if (changes.empty()) return {};

  const auto& first = changes.front();
  auto cure = cure_for(first) + (blind ? "" : " If it is no result, name your cases with --case.");
  if (changes.size() > 1)
    cure += fmt::format(" Figures also differ in {}.", count_of(std::ssize(changes) - 1, "other line"));
  const Caveat caveat(Caveat::unread_figure, workload.name, first.before, before.label, first.after,
                      after.label, cure);
  return {{caveat}, !slower && (blind || !first.constant || !first.unit.empty())};
}

}  // namespace

void OutputWatch::see(const Round& round) { runs_.insert(runs_.end(), round.runs.begin(), round.runs.end()); }

std::optional<std::string> OutputWatch::doubt_timers(const Revision& before, const Revision& after,
                                                     Changes& cases) const {
  std::optional<std::string> first;
  std::vector<std::string> others;
  for (const auto& workload : config_.workloads) {
    auto earlier = timings_of(watched_side(runs_, before, workload.name));
    auto later = timings_of(watched_side(runs_, after, workload.name));
    for (auto& one : cases) {
      if (one.workload != workload.name || one.verdict != Verdict::same ||
          !formats::is_time_or_rate(one.unit))
        continue;
      const TimingsByCase::key_type key{one.name, one.metric, one.unit};
      const double threshold = config::policy_for(config_, {.case_name = one.name}).threshold;
      const auto step = hiding_step(earlier[key], later[key], threshold);
      if (!step) continue;
      one.verdict = Verdict::unsure;
      one.interval.reset();
      const auto scale = scale_for(*step, one.unit);
      if (first)
        others.push_back(case_label(one, cases));
      else
        first = fmt::format("values of {} come in steps of {:.3g} {}, too coarse to show a change of {:g}%",
                            case_label(one, cases), *step / scale.size, scale.unit, 100 * threshold);
    }
  }
  if (first && !others.empty()) *first += fmt::format(" (likewise {})", listing(others));
  return first;
}

OutputWatch::Doubts OutputWatch::weigh(const Revision& before, const Revision& after, Changes& cases) const {
  Doubts doubts;
  if (const auto coarse = doubt_timers(before, after, cases)) {
    doubts = {{Caveat(Caveat::coarse_timer, *coarse, timer_cure)}, true};
    sort_worst_first(cases);
  }
  for (const auto& workload : config_.workloads) {
    std::set<Verdict> verdicts;
    for (const auto& one : cases) {
      if (one.workload == workload.name) verdicts.insert(one.verdict);
    }
    if (verdicts.empty()) continue;
    const auto earlier = watched_side(runs_, before, workload.name),
               later = watched_side(runs_, after, workload.name);
    if (verdicts.contains(Verdict::faster)) {
      if (const auto alarm = new_alarm(earlier, later)) doubts.caveats.push_back(*alarm);
    }
    const auto figures = doubt_figures(config_, workload, earlier, later, verdicts);
    append(doubts.caveats, figures.caveats);
    doubts.may_hide_a_change |= figures.may_hide_a_change;
  }
  return doubts;
}

}  // namespace culprit::engine
