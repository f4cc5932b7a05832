#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "exchange/import.hpp"
#include "formats/units.hpp"

namespace culprit::exchange {

// One value of a file. What the file does not say is empty.
struct Sample {
  std::string case_name;
  std::string metric;
  std::string unit;  // As written.
  std::optional<Better> better;
  std::optional<bool> decides;
  double value = 0;
  bool is_cost = false;  // Its column is called "time" or the like, whatever its case is called.
};

// Gathers a file's values into runs, and works out the order of its commits.
class BatchBuilder {
 public:
  explicit BatchBuilder(const ImportOptions& options) : options_(options) {}

  // Makes this the run that add() fills. An earlier run with the same commit, testbed, workload and `label`
  // is continued, and keeps what was said of it first.
  void enter_run(db::Commit commit, db::LooseRun run, const std::string& label);

  void add(const Sample& sample);

  // Throws if there was no value at all.
  [[nodiscard]] ImportedFile finish(std::string format, std::vector<std::string> notes);

 private:
  // What a sample's names and the options say of it.
  struct Meaning {
    formats::Unit unit;
    std::string metric;
    Better better = Better::lower;
  };

  const Meaning& meaning_of(const Sample& sample);

  struct SeriesState {
    std::optional<std::size_t> last_commit;
    std::set<std::size_t> commits;
    std::map<std::size_t, std::size_t> readings;  // Its place in each run.
  };
  using RunKey = std::tuple<std::string, std::string, std::string, std::string, std::string>;
  using SeriesKey = std::tuple<std::string, std::string, std::string, std::string, std::string, std::string>;

  [[nodiscard]] std::vector<db::Commit> ordered_commits() const;

  const ImportOptions& options_;
  std::vector<db::Commit> commits_;  // As they first appear.
  std::map<std::string, std::size_t> commit_indexes_;
  std::set<std::pair<std::size_t, std::size_t>> successions_;  // One commit, and the next in some series.
  std::vector<db::LooseRun> runs_;
  std::map<RunKey, std::size_t> run_indexes_;
  std::map<SeriesKey, SeriesState> series_;
  std::size_t commit_ = 0;
  std::size_t run_ = 0;
  std::map<std::tuple<std::string, std::string, std::string>, Meaning> meanings_;
  std::set<std::string> unknown_units_;
};

}  // namespace culprit::exchange
