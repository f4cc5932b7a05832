#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/comparison.hpp"
#include "investigate/axis.hpp"
#include "investigate/isolation/needs.hpp"

namespace culprit::investigate {

// A share of a step, from 0 to about 1.
struct Share {
  std::optional<double> value;
  std::optional<std::array<double, 2>> interval;
};

// The revisions between a culprit and its parent, each of which has some of its hunks.
class Mixes {
 public:
  // `step` is what the culprit does to the leading case.
  Mixes(const Investigation& investigation, Culprit culprit, CaseChange step);

  [[nodiscard]] const Culprit& culprit() const { return culprit_; }
  [[nodiscard]] const CaseChange& step() const { return step_; }
  [[nodiscard]] const std::vector<git::Hunk>& hunks() const { return hunks_; }
  [[nodiscard]] const Mix& all() const { return all_; }
  [[nodiscard]] Needs& needs() { return needs_; }

  // In the culprit's own repository.
  [[nodiscard]] std::string commit_of(const Mix& mix);
  [[nodiscard]] Revision revision_of(const Mix& mix);

  // The chain from `base`, which adds each of the steps in turn.
  [[nodiscard]] engine::Range chain(Mix base, const std::vector<Mix>& steps);

  // A stage of its own for each question, on the leading case. It overlooks under a tenth of the step.
  [[nodiscard]] engine::StagePlan plan_for(const std::vector<Revision>& revisions);

  // Whether it builds, and a run of it reports the leading case.
  [[nodiscard]] bool works(const Mix& mix);
  [[nodiscard]] bool works(const Revision& revision);

  // Learns what a broken mix needs of one that works, from its complaint. Returns whether that told anything.
  [[nodiscard]] bool learn_from_complaint(const Mix& broken, const Mix& working);

  // Where the complaint tells nothing: the place of a step that breaks a `base` which works, or mends one
  // which does not, as the steps are added in turn. All of them together must do so.
  [[nodiscard]] std::size_t first_turn(const Mix& base, std::span<const Mix> steps, bool base_works);

  // Measures two revisions on fresh runs. Nothing if the budget ends that, or one is broken.
  [[nodiscard]] std::optional<CaseChange> compare(const Revision& before, const Revision& after);

  [[nodiscard]] bool is_out_of_budget() const {
    return is_out_of_budget_ || investigation_.workspace.out_of_budget();
  }
  void run_out_of_budget() { is_out_of_budget_ = true; }

 private:
  Investigation investigation_;
  Culprit culprit_;
  CaseChange step_;
  std::vector<git::Hunk> hunks_;
  Mix all_;
  Needs needs_{hunks_};
  std::map<Mix, std::string> commits_;
  std::map<Revision, bool> working_;
  std::map<std::string, int> stages_;  // how often each question was asked
  bool is_out_of_budget_ = false;
};

// What a change from the culprit's parent has of its step.
[[nodiscard]] Share share_carried(const CaseChange& change, const CaseChange& step);

// What a change from a revision that has the step takes away of it.
[[nodiscard]] Share share_recovered(const CaseChange& change, const CaseChange& step);

}  // namespace culprit::investigate
