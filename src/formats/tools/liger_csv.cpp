// Liger Kernel's benchmarks: their CSV file, and the JSON that they print. The median time decides.

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/table.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

struct LigerPoints {
  std::vector<RowKey> keys;
  std::vector<std::pair<Metric, double>> values;

  // `field` gives the text under one of the CSV's titles.
  void add(const std::function<std::string(std::string_view)>& field, const std::string& x, double median) {
    std::vector parts{field("kernel_name"), field("kernel_provider"), field("kernel_operation_mode"),
                      field("x_name") + "=" + x};
    const auto config = field("extra_benchmark_config_str");
    const JsonDocuments documents(config);
    for (const Json document : documents.whole()) {
      for (const auto& [name, value] : document.members())
        parts.push_back(fmt::format("{}={}", name, text_of(value)));
    }
    std::erase(parts, "");
    keys.push_back({join(parts, " "), {{"gpu", field("gpu_name")}}});
    // Its "speed" is a time, and its MB are MiB.
    const auto unit = field("metric_unit");
    Metric metric = metric_of(parse_unit(unit == "MB" ? "MiB" : unit));
    if (metric.unit.quantity == Quantity::size) metric.name = "memory";
    values.emplace_back(metric, median);
  }

  static std::string text_of(Json value) {
    std::vector<std::string> items;
    for (const Json item : value.items()) items.push_back(text_of(item));
    for (const auto& [name, item] : value.members())
      items.push_back(fmt::format("{}={}", name, text_of(item)));
    return items.empty() ? value.text() : "[" + join(items, ",") + "]";
  }
};

}  // namespace

void read_liger_csv(const Output& output, Collector& found) {
  static const RE2 mark("(?i)y_value", RE2::Latin1);
  if (!partial_match(output.text(), mark)) return;
  LigerPoints points;
  for_each_table_row(output, {"y_value_50", "kernel_provider", "kernel_name", "x_value"},
                     [&](const TableRow& row) {
                       row.require_whole();
                       if (row["kernel_provider"].empty()) return;  // a spreadsheet's row of totals
                       points.add([&](std::string_view title) { return std::string(row[title]); },
                                  std::string(row["x_value"]), row.number("y_value_50"));
                     });
  for (const Json document : output.documents()) {
    for (const Json line : document.items()) {
      const auto inputs = line["x_values"].items(), medians = line["y_values_50"].items();
      for (std::size_t index = 0; index < std::min(inputs.size(), medians.size()); ++index)
        points.add([&](std::string_view key) { return line[key].text(); }, inputs[index].text(),
                   medians[index].numeric());
    }
  }
  const auto names = case_names(points.keys);
  for (std::size_t index = 0; index < names.size(); ++index)
    found.add(names[index], points.values[index].first, points.values[index].second);
}

}  // namespace culprit::formats
