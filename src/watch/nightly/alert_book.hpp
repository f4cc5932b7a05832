#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/thresholds.hpp"
#include "model/watch.hpp"

namespace culprit::watch {

// Decides what measured moves mean for a branch's alerts: which open, which close, and what is worth telling.
// It measures and stores nothing.
class AlertBook {
 public:
  struct Entry : TrackedAlert {
    bool changed = false;
    std::optional<Occasion> news;
    Focus regained;  // the cases that got time back
    Focus repaired;  // those of them that had failed
  };

  // `config` must outlive the book.
  AlertBook(const config::Config& config, const std::vector<TrackedAlert>& standing);

  // Takes the moves in the order in which they happened. A loss that has its alert already changes nothing.
  void enter(const Move& move);

  // Says that a force-push gave a culprit another hash.
  void rename(const std::string& commit, const std::string& new_commit);

  // The open alerts that got time back, and whose remainder a comparison with their `cause.from` shows.
  [[nodiscard]] std::vector<Entry*> measurable();

  // Replaces an entry's calculated remainder by that comparison, in the cases for which it has a verdict.
  static void correct(Entry& entry, const Changes& measured);

  // The alerts of which a case works again, at a speed that is yet to be compared.
  [[nodiscard]] std::vector<Entry> repairs() const;

  // The alerts that changed, in their new states. New ones have the id 0. A slowdown that was won back before
  // anybody heard of it is left out.
  [[nodiscard]] std::vector<Entry> close() const;

 private:
  void credit(const Move& move, CaseChange gain);
  [[nodiscard]] std::vector<Entry*> creditors(const Move& move, const CaseChange& gain);
  [[nodiscard]] bool is_known(const Move& move, const CaseChange& loss);
  [[nodiscard]] bool deepens_creep(const Move& move, const CaseChange& loss);
  void unsettle(const CaseName& name, const Entry* but);

  const config::Config& config_;
  std::vector<Entry> entries_;
  Focus moved_;  // by the moves so far
};

}  // namespace culprit::watch
