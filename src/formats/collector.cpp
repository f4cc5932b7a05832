#include "formats/collector.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/direction.hpp"
#include "formats/parse.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// More notes than this help nobody.
constexpr std::size_t max_notes = 1000;
constexpr std::size_t max_note_width = 200;

Note sentence(std::string_view case_name, std::string_view what, std::string_view reason) {
  check_name(case_name);
  std::string text = fmt::format("{}{}{}", case_name, case_name.empty() ? "" : " ", what);
  if (!trim(reason).empty()) text += ": " + shorten(trim(reason).substr(0, max_name_bytes), max_note_width);
  return {std::string(case_name), text.ends_with('.') ? text : text + "."};
}

}  // namespace

Error too_many(std::string_view what, std::size_t limit) {
  return Error(fmt::format("the output holds more than {} {}", limit, what),
               "give a name to what is measured, not to each sample, or split the workload");
}

std::string Namesakes::next(std::string_view name) { return numbered(name, ++seen_[std::string(name)]); }

std::string Namesakes::numbered(std::string_view name, std::size_t place) {
  return place == 1 ? std::string(name) : fmt::format("{} #{}", name, place);
}

void check_name(std::string_view name) {
  if (name.size() <= max_name_bytes) return;
  throw Error(fmt::format("the name \"{}\" is longer than {} bytes", shorten(name.substr(0, 200), 40),
                          max_name_bytes));
}

Metric counter_metric(std::string_view name) {
  const Unit unit = parse_unit(name);
  return {std::string(name), unit.quantity == Quantity::rate ? unit : Unit{}};
}

Metric allocations_metric() { return {"allocations", Unit{"count"}}; }

Metric metric_of(const Unit& unit) {
  return {unit.metric(), unit, unit.quantity == Quantity::time ? Role::main : Role::fallback};
}

void Collector::add(std::string_view case_name, const Metric& metric, double value, double step) {
  claim();
  if (trim(case_name).empty()) return note("", "A result without a name was left out");
  value = metric.unit.convert(value);
  if (std::isfinite(value) && (value >= 0 || metric.unit.quantity != Quantity::time)) {
    Reading& reading = reading_for(case_name, metric);
    step = step > 0 ? metric.unit.convert(step) : 0;
    reading.step = reading.samples.empty() ? step : std::min(reading.step, step);
    reading.samples.push_back(value);
  } else if (metric.role != Role::extra) {
    fail_unless_measured(case_name, fmt::format("has no usable {}", metric.name), fmt::format("{}", value),
                         metric.role);
  }
}

void Collector::add(std::string_view case_name, const Metric& metric, std::string_view printed) {
  add(case_name, metric, read_number(printed).value_or(no_number), step_of(printed));
}

void Collector::fail(std::string_view case_name, std::string_view reason) {
  add_failure(sentence(case_name, "failed", reason));
}

void Collector::fail_unless_measured(std::string_view case_name, std::string_view what,
                                     std::string_view reason, Role role) {
  note(case_name, what, reason);
  if (doubted_.size() == max_readings) return;
  auto& doubt = doubted_[std::string(case_name)];
  if (role > doubt.second) doubt = {sentence(case_name, what, reason), role};
}

void Collector::add_failure(Note note) {
  claim();
  note.kind = Note::Kind::failed;
  if (failed_.size() < max_readings && failed_.insert(note.case_name).second)
    parsed_.notes.push_back(std::move(note));
}

void Collector::note(std::string_view case_name, std::string_view what, std::string_view reason) {
  claim();
  Note note = sentence(case_name, what, reason);
  if (parsed_.notes.size() >= max_notes) return;
  if (parsed_.notes.empty() || parsed_.notes.back() != note) parsed_.notes.push_back(std::move(note));
}

Reading& Collector::reading_for(std::string_view case_name, const Metric& metric) {
  if (last_case_ == nullptr || last_case_->first != case_name) {
    check_name(case_name);
    last_case_ = &*cases_.try_emplace(std::string(case_name)).first;
  }
  Case& known = last_case_->second;
  auto& readings = parsed_.readings;
  std::string name = metric.name;
  for (const std::size_t index : known.readings) {
    if (readings[index].metric != name) continue;
    if (readings[index].unit == metric.unit.name) return readings[index];
    name = fmt::format("{} ({})", name, metric.unit.name);  // two rates, say
  }

  check_name(name);
  if (readings.size() == max_readings) throw too_many("readings", max_readings);
  if (known.readings.size() == max_metrics_per_case)
    throw too_many("metrics of one case", max_metrics_per_case);
  const bool decides = metric.role > known.decider_role;
  if (decides) {
    if (known.decider_role != Role::extra) readings[known.decider].decides = false;
    known.decider = readings.size();
    known.decider_role = metric.role;
  }
  known.readings.push_back(readings.size());
  const auto better = metric.better ? metric.better : direction_of(metric.unit.name, metric.name, case_name);
  return readings.emplace_back(Reading{std::string(case_name), std::move(name), metric.unit.name,
                                       better.value_or(Better::lower), decides});
}

Parsed Collector::finish(std::string_view format) && {
  for (auto& [name, doubt] : doubted_) {
    const auto known = cases_.find(name);
    if (known == cases_.end() || known->second.decider_role < doubt.second)
      add_failure(std::move(doubt.first));
  }
  std::erase_if(parsed_.readings,
                [&](const Reading& reading) { return failed_.contains(reading.case_name); });
  std::erase_if(parsed_.notes, [&](const Note& note) {
    return note.kind == Note::Kind::remark && failed_.contains(note.case_name);
  });
  parsed_.format = format;
  return std::move(parsed_);
}

}  // namespace culprit::formats
