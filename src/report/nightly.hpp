// What a night has to say.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/alerts.hpp"
#include "report/job_record.hpp"

namespace culprit::report {

enum class Occasion { regression, partial_fix, fix, environment, force_push, broken, stalled, fall };
constexpr auto names(Occasion) {
  return std::to_array<std::string_view>(
      {"regression", "partial_fix", "fix", "environment", "force_push", "broken", "stalled", "fall"});
}

// One thing that the maintainers are told, once.
struct Notice {
  Occasion event = Occasion::regression;
  std::string title;
  std::optional<Alert> alert;      // as it stood then; none if the notice is about the branch
  std::vector<std::string> notes;  // sentences
  std::string branch;
  std::string head;

  static void fields(auto& self, auto&& field) {
    field("event", self.event);
    field("title", self.title);
    field("alert", self.alert);
    field("notes", self.notes);
    field("branch", self.branch);
    field("head", self.head);
  }
};

// `news` is what happened to the alert tonight.
[[nodiscard]] Notice notice_about(const Alert& alert, Occasion news);

// Of cases that fell, and for which nobody has said whether that is better.
[[nodiscard]] Notice notice_of_fall(const Move& move);

struct NightlyResult {
  std::int64_t job = 0;  // 0 if none was started
  std::vector<Finding> findings;
  std::vector<Alert> alerts;  // those that changed
  std::vector<Notice> notices;
  std::vector<CaseChange> unconfirmed;  // they look slower
  std::vector<std::string> caveats;
  Cost cost;
  bool finished = true;  // false if the budget ended the night
  std::string branch;
  std::optional<std::string> base;  // the head before this one; none on the first night
  std::string head;
  std::string testbed;
  std::vector<CaseChange> cases;        // from the base to the head
  std::vector<std::string> warnings;    // what needs somebody's attention, such as an undelivered notice
  std::optional<Failure::Cause> error;  // what ended the night early

  [[nodiscard]] bool has_regression() const;

  static void fields(auto& self, auto&& field) {
    field("job", self.job);
    field("findings", self.findings);
    field("alerts", self.alerts);
    field("notices", self.notices);
    field("unconfirmed", self.unconfirmed);
    field("caveats", self.caveats);
    field("cost", self.cost);
    field("finished", self.finished);
    field("branch", self.branch);
    field("base", self.base);
    field("head", self.head);
    field("testbed", self.testbed);
    field("cases", self.cases);
    field("warnings", self.warnings);
    // As for every command, the key is there only if there is an error.
    if (self.error) field("error", self.error);
  }
};

[[nodiscard]] std::string headline(const NightlyResult& result);

void draw(Page& page, const Notice& notice);
void draw(Page& page, const NightlyResult& result);

[[nodiscard]] std::string to_markdown(const Notice& notice);

}  // namespace culprit::report
