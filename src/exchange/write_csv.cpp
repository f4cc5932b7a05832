#include <map>
#include <ostream>

#include <fmt/format.h>

#include "base/averages.hpp"
#include "base/csv_text.hpp"
#include "base/error.hpp"
#include "exchange/columns.hpp"
#include "exchange/dates.hpp"
#include "exchange/export.hpp"

namespace culprit::exchange {
namespace {

std::string date_cell(const db::Commit& commit) { return commit.time ? format_date(*commit.time) : ""; }

std::string cells(std::initializer_list<std::string_view> texts) {
  std::string row;
  for (const std::string_view text : texts) row += csv_cell(text) + ",";
  row.pop_back();
  return row;
}

struct WideColumn {
  Testbed testbed;
  std::string workload;
  std::map<std::size_t, std::vector<double>> runs;  // Each row's.
};

}  // namespace

void write_long_csv(const RunSource& runs, std::ostream& out) {
  out << "commit,date,case,metric,value,unit,better,decides,workload,gpu,cpu,run,"
         "measured,workload_hash,toolchain,compilers,driver,details,subject,author\n";
  std::size_t number = 0;
  runs([&](const db::Commit& commit, const db::LooseRun& loose) {
    const auto& [toolchain, compilers, driver, details] = loose.run.environment;
    // These are long, so only a run's first row has them.
    std::string description = cells({format_date(loose.measured), loose.run.workload_hash, toolchain,
                                     compilers, driver, details, commit.subject, commit.author});
    const std::string run = std::to_string(++number);
    for (const Reading& reading : loose.run.readings) {
      const std::string before = cells({commit.hash, date_cell(commit), reading.case_name, reading.metric});
      const std::string after =
          cells({reading.unit, reading.better == Better::higher ? "higher" : "lower",
                 reading.decides ? "1" : "0", loose.run.workload, loose.testbed.gpu, loose.testbed.cpu, run});
      for (const double sample : reading.samples) {
        out << fmt::format("{},{},{},{}\n", before, sample, after, description);
        description = ",,,,,,,";
      }
    }
  });
}

void write_wide_csv(const RunSource& runs, std::ostream& out) {
  std::vector<db::Commit> rows;
  std::map<std::string, WideColumn> columns;
  runs([&](const db::Commit& commit, const db::LooseRun& loose) {
    if (rows.empty() || rows.back().hash != commit.hash) rows.push_back(commit);
    for (const Reading& reading : loose.run.readings) {
      const std::string title = join_title({reading.case_name, reading.metric, reading.unit});
      WideColumn& column =
          columns.try_emplace(title, WideColumn{loose.testbed, loose.run.workload}).first->second;
      if (column.testbed != loose.testbed || column.workload != loose.run.workload) {
        throw Error(
            fmt::format("a wide file has one column for {}, which several testbeds or workloads have", title),
            "pick one with --testbed or --workload, or export --format long");
      }
      if (!reading.samples.empty()) column.runs[rows.size() - 1].push_back(median(reading.samples));
    }
  });

  out << "commit,date";
  for (const auto& [title, column] : columns) out << ',' << csv_cell(title);
  out << '\n';
  for (std::size_t row = 0; row < rows.size(); ++row) {
    out << cells({rows[row].hash, date_cell(rows[row])});
    for (auto& [title, column] : columns) {
      const auto values = column.runs.find(row);
      out << ',' << (values == column.runs.end() ? "" : fmt::to_string(median(values->second)));
    }
    out << '\n';
  }
}

}  // namespace culprit::exchange
