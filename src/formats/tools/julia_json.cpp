// Julia's BenchmarkTools.save. The time decides; bytes and allocations are metrics too.

#include <fmt/core.h>

#include "formats/readers.hpp"

namespace culprit::formats {
namespace {

void read_trial(const std::string& name, Json trial, Collector& found) {
  const Unit nanoseconds = parse_unit("ns");
  const auto times = trial.has("times") ? trial["times"].items() : std::vector{trial["time"]};
  if (times.empty()) return found.note(name, "has no samples");
  for (const Json time : times) found.add(name, {"time", nanoseconds, Role::main}, time.numeric());
  found.add(name, {"bytes", parse_unit("B")}, trial["memory"].numeric());
  found.add(name, allocations_metric(), trial["allocs"].numeric());
}

// A node is a pair of a type's name and its fields. Any other array only wraps nodes.
void read_node(Json node, const std::string& path, Collector& found) {
  std::string_view type = node.at(0).string();
  type.remove_prefix(type.rfind('.') + 1);  // old files say "BenchmarkTools.Trial"
  const Json fields = node.at(1);
  if (type == "BenchmarkGroup" && fields.is_object()) {
    found.claim();
    for (const auto& [key, child] : fields["data"].members()) {
      const std::string name = fmt::format("{}{}{}", path, path.empty() ? "" : "/", key);
      check_name(name);
      read_node(child, name, found);
    }
  } else if ((type == "Trial" || type == "TrialEstimate") && fields.is_object()) {
    read_trial(path.empty() ? "trial" : path, fields, found);
  } else if (path.empty()) {
    // Several trials that were saved side by side have nothing but their places for names.
    const auto items = node.items();
    int trials = 0;
    for (const Json item : items) {
      const bool nameless = item.at(0).string().find("Trial") != std::string_view::npos;
      read_node(item, nameless ? fmt::format("trial #{}", ++trials) : "", found);
    }
  }
}

}  // namespace

void read_julia_json(const Output& output, Collector& found) {
  output.refuse_broken_json("BenchmarkTools", {"\"BenchmarkTools\":"});
  output.refuse_broken_json("BenchmarkTools", {"\"BenchmarkGroup\""});
  for (const Json document : output.documents()) read_node(document, "", found);
}

}  // namespace culprit::formats
