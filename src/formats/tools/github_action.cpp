// github-action-benchmark: the custom JSON that it takes, and the data.js in which it keeps its runs.

#include <algorithm>

#include <fmt/core.h>

#include "formats/readers.hpp"

namespace culprit::formats {
namespace {

bool is_entry(Json entry) { return entry.has("name") && entry.has("value") && entry.has("unit"); }

Metric metric_for(Json entry) {
  const std::string_view unit = entry["unit"].string();
  return metric_of(parse_unit(unit.substr(0, unit.find('\t'))));  // Go's other pairs may follow a tab
}

}  // namespace

void read_gha_custom_json(const Output& output, Collector& found) {
  output.refuse_broken_json("github-action-benchmark", {"[", "\"name\"", "\"unit\"", "\"value\""});
  for (const Json document : output.documents()) {
    const auto entries = document.items();
    if (std::ranges::none_of(entries, is_entry)) continue;
    for (const Json entry : entries)
      found.add(entry["name"].text(), metric_for(entry), entry["value"].numeric());
  }
}

void read_gha_data_js(const Output& output, Collector& found) {
  output.refuse_broken_json("github-action-benchmark", {"\"lastUpdate\"", "\"entries\""});
  for (const Json document : output.documents()) {
    const auto suites = document["entries"].members();
    for (const auto& [suite, runs] : suites) {
      for (const Json run : runs.items()) {
        const bool bigger_is_better = run["tool"].string() == "customBiggerIsBetter";
        for (const Json entry : run["benches"].items()) {
          Metric metric = metric_for(entry);
          if (bigger_is_better) metric.better = Better::higher;
          const std::string name = entry["name"].text();
          found.add(suites.size() == 1 ? name : fmt::format("{} / {}", suite, name), metric,
                    entry["value"].numeric());
        }
      }
    }
  }
}

}  // namespace culprit::formats
