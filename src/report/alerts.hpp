// What the nightly tracks and tells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/page.hpp"
#include "report/results.hpp"

namespace culprit::report {

// What moved some cases. `unknown` is a change between two heads that no commit could be confirmed for.
enum class Mover { commit, creep, unknown, force_push, machine };
constexpr auto names(Mover) {
  return std::to_array<std::string_view>({"commit", "creep", "unknown", "force_push", "machine"});
}

// One measured change along a branch.
struct Move {
  Mover by = Mover::commit;
  std::string from;  // the two heads between which it was found; for the machine, the same one
  std::string to;
  Finding finding;       // it has suspects only if a commit moved the cases
  std::int64_t job = 0;  // that holds the evidence

  static void fields(auto& self, auto&& field) {
    field("by", self.by);
    field("from", self.from);
    field("to", self.to);
    field("finding", self.finding);
    field("job", self.job);
  }
};

enum class AlertState { open, fixed, accepted, environment };
constexpr auto names(AlertState) {
  return std::to_array<std::string_view>({"open", "fixed", "accepted", "environment"});
}

struct Alert {
  std::int64_t id = 0;
  AlertState state = AlertState::open;
  std::optional<std::string> commit;  // the culprit, under the hash that it has on the branch now
  std::vector<CaseChange> cases;      // what is still lost, or what was lost if it is fixed
  std::optional<std::string> fixed_by;
  std::string branch;
  std::string testbed;
  std::string opened;  // 2026-03-14
  std::int64_t job = 0;
  Move cause;
  std::vector<Move> gains;               // what has won time back, oldest first
  std::vector<std::string> differences;  // of the machine: "driver: 570.86 -> 580.159"

  static void fields(auto& self, auto&& field) {
    field("id", self.id);
    field("state", self.state);
    field("commit", self.commit);
    field("cases", self.cases);
    field("fixed_by", self.fixed_by);
    field("branch", self.branch);
    field("testbed", self.testbed);
    field("opened", self.opened);
    field("job", self.job);
    field("cause", self.cause);
    field("gains", self.gains);
    field("differences", self.differences);
  }
};

struct AlertList {
  std::vector<Alert> alerts;  // oldest first

  static void fields(auto& self, auto&& field) { field("alerts", self.alerts); }
};

// "a41c9e7", "one of 3 commits", "many small steps in 5d20c8e..b7e4f02".
[[nodiscard]] std::string mover_text(const Move& move);

// "a41c9e7 made attention 18.4% slower (17.9 to 19.0)".
[[nodiscard]] std::string headline(const Move& move);

// Where an alert stands, in one sentence.
[[nodiscard]] std::string headline(const Alert& alert);

// "attention 18.4% slower (17.9 to 19.0), and 2 more cases".
[[nodiscard]] std::string effects_text(const std::vector<CaseChange>& cases);

void draw(Page& page, const AlertList& list);

}  // namespace culprit::report
