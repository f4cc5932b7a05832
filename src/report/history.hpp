// Stored series, and the steps in them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/history.hpp"

namespace culprit::report {

// Takes a long output piece by piece.
using Sink = std::function<void(std::string_view)>;

// These hold one series' text at a time. The JSON is that of to_json().
void write_json(const HistoryResult& result, const Sink& sink);
void write_csv(const HistoryResult& result, const Sink& sink);

// The parts that both results share.
[[nodiscard]] std::string commit_label(const HistoryCommit& commit);
[[nodiscard]] std::string day_of(const HistoryCommit& commit);

// Names series in as few words as tell them apart.
class SeriesLabels {
 public:
  template <typename Series>
  explicit SeriesLabels(const std::vector<Series>& all) {
    for (const SeriesName& series : all) {
      with_workload_ = with_workload_ || series.workload != all.front().workload;
      with_testbed_ = with_testbed_ || series.testbed != all.front().testbed;
    }
  }

  [[nodiscard]] std::string operator()(const SeriesName& series) const;

 private:
  bool with_workload_ = false;
  bool with_testbed_ = false;
};

}  // namespace culprit::report
