// nvbench: its JSON in all three layouts, and the log that it prints by default.
//
// The mean cold GPU time decides. Only recent versions write the median, and a statistic that changed
// inside a range of commits would look like a change of speed.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/error.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

constexpr std::string_view cold_gpu = "nv/cold/time/gpu/mean";
constexpr std::string_view cold_cpu = "nv/cold/time/cpu/mean";
constexpr std::string_view batch_gpu = "nv/batch/time/gpu/mean";
constexpr std::string_view cpu_only = "nv/cpu_only/time/cpu/mean";

struct Summary {
  std::string_view tag;
  std::string_view hint;
  double value = no_number;
};

// A collection is an object by name in one layout, and an array in the others.
std::vector<std::pair<std::string_view, Json>> by_name(Json collection) {
  auto entries = collection.members();
  for (const Json item : collection.items()) {
    for (const std::string_view key : {"tag", "name", "description"}) {
      if (!item.has(key)) continue;
      entries.emplace_back(item[key].string(), item);
      break;
    }
  }
  return entries;
}

Summary read_nvbench_summary(std::string_view name, Json json) {
  static const std::map<std::string_view, std::string_view> tags_of_old_names = {
      {"Average GPU Time (Cold)", cold_gpu},
      {"Average CPU Time (Cold)", cold_cpu},
      {"Average GPU Time (Batch)", batch_gpu},
      {"Element Throughput", "nv/cold/bw/item_rate"},
      {"Average Global Memory Throughput", "nv/cold/bw/global/bytes_per_second"},
      {"Percent Peak Global Memory Throughput", "nv/cold/bw/global/utilization"}};
  const auto tag = tags_of_old_names.find(name);
  Summary summary{tag == tags_of_old_names.end() ? name : tag->second, json["hint"].string()};
  for (const auto& [key, field] : by_name(json.has("data")     ? json["data"]
                                          : json.has("values") ? json["values"]
                                                               : json)) {
    if (key == "value") summary.value = field["value"].numeric();
    if (key == "hint" && field.is_object()) summary.hint = field["value"].string();
  }
  return summary;
}

// Counts, spreads and the time spent on measuring say nothing of the kernel's speed.
bool describes_the_measurement(const Summary& summary) {
  static const RE2 tags(R"(/(walltime|max|q1|q3)$|/(stdev|iqr|ir|sm_clock_rate)/|Standard Deviation)");
  return summary.hint == "sample_size" || partial_match(summary.tag, tags);
}

Metric nvbench_metric(const Summary& summary) {
  static const std::map<std::string_view, std::string_view> units = {
      {"duration", "s"}, {"item_rate", "items/s"}, {"byte_rate", "B/s"}, {"bytes", "B"}};
  if (summary.tag == cold_gpu || summary.tag == cpu_only) return {"time", parse_unit("s"), Role::main};
  const std::string name(summary.tag);
  if (const auto unit = units.find(summary.hint); unit != units.end())
    return {name, parse_unit(unit->second)};
  // nvbench's own percentages are all shares of a peak or hit rates.
  if (summary.hint == "percentage" && name.starts_with("nv/"))
    return {name, Unit{}, Role::extra, Better::higher};
  return counter_metric(name);
}

void read_state(const std::string& name, Json state, Collector& found) {
  if (state["is_skipped"].is_true()) {
    // nvbench records an exception as a skip with this reason.
    const std::string_view reason = state["skip_reason"].string();
    return reason.starts_with("Unexpected error") ? found.fail(name, reason)
                                                  : found.note(name, "was skipped", reason);
  }
  std::vector<Summary> summaries;
  for (const auto& [key, json] : by_name(state["summaries"]))
    summaries.push_back(read_nvbench_summary(key, json));
  const auto has = [&](std::string_view tag) {
    return std::ranges::count(summaries, tag, &Summary::tag) > 0;
  };
  const bool batch_only = has(batch_gpu) && !has("nv/cold/sample_size");
  if (!has(cold_gpu) && !has(cpu_only) && !batch_only) {
    return found.note(name, "has no time", "nvbench kept no sample, as happens when the GPU is throttled");
  }
  for (const Summary& summary : summaries) {
    if (describes_the_measurement(summary)) continue;
    Metric metric = nvbench_metric(summary);
    if (summary.tag == batch_gpu) metric.role = Role::fallback;
    found.add(name, metric, summary.value);
  }
}

void read_nvbench_json(const Output& output, Collector& found) {
  output.refuse_broken_json("nvbench", {"\"devices\"", "\"sm_version\""});
  for (const Json document : output.documents()) {
    Namesakes namesakes;
    for (const Json benchmark : document["benchmarks"].items()) {
      if (!benchmark.has("states")) continue;
      found.claim();
      const std::string_view name = benchmark["name"].string();
      for (const auto& [state_name, state] : by_name(benchmark["states"])) {
        read_state(namesakes.next(fmt::format("{} [{}]", name, state_name)), state, found);
      }
    }
  }
}

// The log has more digits than the table after it, and names each state as the JSON does.
void read_log(const Output& output, Collector& found) {
  static const RE2 run(R"(Run: +(?:\[\d+/\d+\] )?(.+ \[.*\]))", RE2::Latin1);
  static const RE2 cold(R"(Pass: Cold: ([\d.]+)ms GPU, ([\d.]+)ms CPU)");
  static const RE2 batch(R"(Pass: Batch: ([\d.]+)ms GPU)");
  static const RE2 host(R"(Pass: CpuOnly: ([\d.]+)ms)");
  const Unit ms = parse_unit("ms");
  std::string name;
  Namesakes namesakes;
  for (const std::string_view line : output.lines()) {
    if (line == "# Log" || (line.starts_with("Run:") && contains(line, " [1/"))) namesakes = {};
    if (line.starts_with("Run:")) name = full_match(line, run, &name) ? namesakes.next(name) : "";
    if (name.empty()) continue;
    std::string time;
    std::string cpu_time;
    if (line.starts_with("Fail: ")) {
      found.fail(name, line.substr(line.find(' ')));
    } else if (line.starts_with("Skip: ")) {
      found.note(name, "was skipped", line.substr(line.find(' ')));
    } else if (partial_match(line, cold, &time, &cpu_time)) {
      found.add(name, {"time", ms, Role::main}, time);
      found.add(name, {std::string(cold_cpu), ms}, cpu_time);
    } else if (partial_match(line, batch, &time)) {
      found.add(name, {std::string(batch_gpu), ms, Role::fallback}, time);
    } else if (partial_match(line, host, &time)) {
      found.add(name, {"time", ms, Role::main}, time);
    }
  }
}

// The CSV does not tell axes from results. Timing such a run as a whole would say nothing, since nvbench fits
// the samples to the time.
void refuse_tables(const Output& output) {
  for (const std::string_view line : output.lines()) {
    const bool is_csv = line.starts_with("Benchmark,Device,Device Name,");
    const bool is_markdown = line.starts_with('|') && contains(line, " Samples ") &&
                             contains(line, " GPU Time ") && contains(line, " Noise ");
    if (!is_csv && !is_markdown) continue;
    throw Error("the output has only nvbench's table of results, which Culprit does not read",
                "add --json \"$CULPRIT_OUTPUT\" to the command");
  }
}

}  // namespace

void read_nvbench(const Output& output, Collector& found) {
  read_nvbench_json(output, found);
  if (!found.claimed()) read_log(output, found);
  if (!found.claimed()) refuse_tables(output);
}

}  // namespace culprit::formats
