#include "formats/readers.hpp"
namespace culprit::formats {
void read_google_benchmark(const Output& output, Collector& found) {
  output.refuse_broken_json("Google Benchmark", {"\"context\"", "\"num_cpus\""});
  for (const Json document : output.documents()) {
    if (!document.has("context")) continue;
    for (const Json row : document["benchmarks"].items()) {
      if (row["run_type"].string() == "aggregate" || row["error_occurred"].is_true() ||
          row["skipped"].is_true())
        continue;
      found.add(row["name"].string(), metric_of(parse_unit(row["time_unit"].string())),
                row["real_time"].numeric());
    }
  }
}
}  // namespace culprit::formats
