#include <map>
#include <ostream>

#include <nlohmann/json.hpp>

#include "base/averages.hpp"
#include "exchange/dates.hpp"
#include "exchange/export.hpp"

namespace culprit::exchange {
namespace {

using WrittenJson = nlohmann::ordered_json;

std::string dump(const WrittenJson& json) {
  return json.dump(-1, ' ', false, WrittenJson::error_handler_t::replace);
}

long milliseconds_of(Time time) { return std::chrono::milliseconds(time.time_since_epoch()).count(); }

WrittenJson bench_of(const Reading& reading) {
  return {{"name", reading.decides ? reading.case_name : reading.case_name + " - " + reading.metric},
          {"value", median(reading.samples)},
          {"unit", reading.unit},
          {"culprit",
           {{"case", reading.case_name},
            {"metric", reading.metric},
            {"decides", reading.decides},
            {"samples", reading.samples}}}};
}

WrittenJson entry_of(const db::Commit& commit, const db::LooseRun& loose, std::size_t number) {
  const WrittenJson nobody = {{"name", ""}, {"username", ""}};
  const Environment& environment = loose.run.environment;
  return {{"commit",
           {{"author", nobody},
            {"committer", nobody},
            {"id", commit.hash},
            {"message", commit.subject},
            {"timestamp", commit.time ? format_date(*commit.time) : ""},
            {"url", ""}}},
          {"date", milliseconds_of(loose.measured)},
          {"culprit",
           {{"run", number},
            {"gpu", loose.testbed.gpu},
            {"cpu", loose.testbed.cpu},
            {"workload", loose.run.workload},
            {"workload_hash", loose.run.workload_hash},
            {"toolchain", environment.toolchain},
            {"compilers", environment.compilers},
            {"driver", environment.driver},
            {"details", environment.details}}}};
}

// A suite is one chart for each of its names, and has one better direction.
std::string suite_of(const db::LooseRun& loose, Better better) {
  std::string name = loose.run.workload;
  for (const std::string& part : {loose.testbed.gpu, loose.testbed.cpu})
    name += part.empty() ? "" : ", " + part;
  return better == Better::higher ? name + " (bigger is better)" : name;
}

}  // namespace

void write_data_js(const RunSource& runs, std::ostream& out) {
  std::map<std::string, std::string> suites;  // As text, which takes a fraction of the memory.
  std::size_t number = 0;
  Time last_update;
  runs([&](const db::Commit& commit, const db::LooseRun& loose) {
    ++number;
    last_update = std::max(last_update, loose.measured);
    std::map<Better, WrittenJson> benches;
    for (const Reading& reading : loose.run.readings) {
      if (!reading.samples.empty()) benches[reading.better].push_back(bench_of(reading));
    }
    for (auto& [better, list] : benches) {
      WrittenJson entry = entry_of(commit, loose, number);
      entry["tool"] = better == Better::higher ? "customBiggerIsBetter" : "customSmallerIsBetter";
      entry["benches"] = std::move(list);
      std::string& suite = suites[suite_of(loose, better)];
      suite += (suite.empty() ? "\n" : ",\n") + dump(entry);
    }
  });

  out << R"(window.BENCHMARK_DATA = {"lastUpdate": )" << milliseconds_of(last_update)
      << R"(, "repoUrl": "", "entries": {)";
  const char* separator = "\n";
  for (const auto& [name, entries] : suites) {
    out << std::exchange(separator, ",\n") << dump(name) << ": [" << entries << "\n]";
  }
  out << "\n}}\n";
}

}  // namespace culprit::exchange
