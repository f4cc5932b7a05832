#include "formats/collector.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/parse.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// More notes than this help nobody.
constexpr std::size_t max_notes = 1000;
constexpr std::size_t max_note_width = 200;

Error too_many(std::string_view what, std::size_t limit) {
  return Error(fmt::format("the output holds more than {} {}", limit, what),
               "give a name to what is measured, not to each sample, or split the workload");
}

}  // namespace

void check_name(std::string_view name) {
  if (name.size() <= max_name_bytes) return;
  throw Error(fmt::format("the name \"{}\" is longer than {} bytes", shorten(name.substr(0, 200), 40),
                          max_name_bytes));
}

Metric counter_metric(std::string_view name) {
  if (const Unit unit = parse_unit(name); unit.quantity == Quantity::rate) return {std::string(name), unit};
  constexpr std::array signs = {"throughput", "bandwidth", "flops", "_rate", "speed"};
  const bool rate =
      std::ranges::any_of(signs, [&](const char* sign) { return contains_in_any_case(name, sign); });
  return {std::string(name), Unit{}, Role::extra, rate ? Better::higher : Better::lower};
}

Metric allocations_metric() { return {"allocations", Unit{"count"}}; }

Metric metric_of(const Unit& unit) {
  return {unit.metric(), unit, unit.quantity == Quantity::time ? Role::main : Role::fallback};
}

void Collector::add(std::string_view case_name, const Metric& metric, double value) {
  claim();
  if (trim(case_name).empty()) return note("", "A result without a name was left out");
  value = metric.unit.convert(value);
  if (std::isfinite(value) && (value >= 0 || metric.unit.quantity != Quantity::time)) {
    reading_for(case_name, metric).values.push_back(value);
  } else if (metric.role != Role::extra) {
    note(case_name, fmt::format("has no usable {}", metric.name), fmt::format("{}", value));
  }
}

void Collector::note(std::string_view case_name, std::string_view what, std::string_view reason) {
  claim();
  check_name(case_name);
  if (parsed_.notes.size() == max_notes) return;
  std::string text = fmt::format("{}{}{}", case_name, case_name.empty() ? "" : " ", what);
  if (!trim(reason).empty()) text += ": " + shorten(trim(reason).substr(0, max_name_bytes), max_note_width);
  Note note{std::string(case_name), text.ends_with('.') ? text : text + "."};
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
  return readings.emplace_back(
      Reading{std::string(case_name), std::move(name), metric.unit.name, metric.better, decides});
}

Parsed Collector::finish(std::string_view format) && {
  parsed_.format = format;
  return std::move(parsed_);
}

}  // namespace culprit::formats
