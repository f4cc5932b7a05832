// github-action-benchmark's data.js: JSON behind an assignment, which is never evaluated. Our own export adds
// a "culprit" member to runs and benches, for what the format has no place for.
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "base/text.hpp"
#include "exchange/batch_builder.hpp"
#include "exchange/readers.hpp"
#include "formats/json.hpp"

namespace culprit::exchange {
namespace {

using formats::Json;

// The history's "entries", which hold a list of runs for each suite.
Json find_entries(const formats::JsonDocuments& documents, std::string_view text) {
  for (const Json& document : documents.whole()) {
    if (document["entries"].is_object()) return document["entries"];
  }
  if (documents.broken().empty()) {
    throw error_at(1, "its JSON has no \"entries\"",
                   "import reads github-action-benchmark's data.js, and CSV");
  }
  const auto& broken = documents.broken().front();
  throw error_at(line_at(text, text.find('{') + broken.text.size()),
                 fmt::format("its JSON is broken: {}", broken.fault));
}

// Authors and their addresses are left behind.
db::Commit read_commit(const Json& commit) {
  const std::string_view message = commit["message"].string();
  return {.hash = commit["id"].text(),
          .subject = std::string(trim(message.substr(0, message.find('\n')))),
          .time = parse_date(commit["timestamp"].text())};
}

db::LooseRun read_run(const Json& entry, std::string_view suite) {
  const Json ours = entry["culprit"];
  db::LooseRun loose{
      .testbed = {ours["gpu"].text(), ours["cpu"].text()},
      .measured = parse_date(entry["date"].text()).value_or(now()),
      .run = {.environment = {ours["toolchain"].text(), ours["compilers"].text(), ours["driver"].text()},
              .workload = ours.has("workload") ? ours["workload"].text() : std::string(suite),
              .workload_hash = ours["workload_hash"].text()}};
  if (ours.has("details")) loose.run.environment.details = ours["details"].text();
  return loose;
}

std::optional<Better> better_of(std::string_view tool) {
  if (tool == "customBiggerIsBetter") return Better::higher;
  if (tool == "customSmallerIsBetter") return Better::lower;
  return std::nullopt;
}

// Returns what is wrong with a bench, if anything is.
std::optional<std::string> add_benches(const Json& entry, BatchBuilder& builder) {
  // Neighbours with one name are repetitions. Apart, they are namesakes, as in two Go packages.
  std::map<std::string, int> namesakes;
  std::string previous;
  for (const Json& bench : entry["benches"].items()) {
    const std::string name = bench["name"].text();
    if (name.empty()) return "a bench has no name";
    const int count = name == previous ? namesakes[name] : ++namesakes[name];
    previous = name;

    // For Go, the rest of the benchmark's line may trail the unit.
    const std::string unit = bench["unit"].text();
    Sample sample{.case_name = count == 1 ? name : fmt::format("{} #{}", name, count),
                  .unit = unit.substr(0, unit.find('\t')),
                  .better = better_of(entry["tool"].string())};
    std::vector<Json> values{bench["value"]};
    if (const Json ours = bench["culprit"]; ours.is_object()) {
      sample.case_name = ours["case"].text();
      sample.metric = ours["metric"].text();
      sample.decides = ours["decides"].is_true();
      values = ours["samples"].items();
    }
    for (const Json& value : values) {
      sample.value = value.numeric();
      if (std::isfinite(sample.value)) {
        builder.add(sample);
      } else if (!value.text().empty() || !bench.has("value")) {  // JavaScript writes NaN as null.
        return fmt::format("the value of {} is not a number", name);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

ImportedFile read_data_js(const std::string& text, const ImportOptions& options) {
  const formats::JsonDocuments documents(text);
  BatchBuilder builder(options);
  std::size_t runs = 0;
  std::size_t offset = 0;  // Of the present run in the text, for the parser keeps no lines.
  for (const auto& [suite, entries] : find_entries(documents, text).members()) {
    for (const Json& entry : entries.items()) {
      offset = std::min(text.find("\"commit\"", offset + 1), text.size());
      const db::Commit commit = read_commit(entry["commit"]);
      if (commit.hash.empty()) throw error_at(line_at(text, offset), "a run has no commit id");
      const Json label = entry["culprit"]["run"];
      builder.enter_run(commit, read_run(entry, suite),
                        label.number() ? label.text() : fmt::format("entry {}", ++runs));
      if (const auto fault = add_benches(entry, builder)) {
        throw error_at(line_at(text, offset),
                       fmt::format("in the run of {}, {}", short_hash(commit.hash), *fault));
      }
    }
  }
  return builder.finish("gha-data-js", {});
}

}  // namespace culprit::exchange
