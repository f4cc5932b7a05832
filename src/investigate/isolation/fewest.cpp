#include "investigate/isolation/fewest.hpp"

#include <algorithm>

namespace culprit::investigate {
namespace {

// These are judgements. Hunks that carry this much of a step are its answer, and one that adds less than the
// rest of it is left out. Each search adds a hunk, and one that needs more than a few has no short answer.
constexpr double enough_share = 0.9;
constexpr std::size_t most_searches = 6;

struct Measured {
  Mix mix;
  std::optional<CaseChange> change;  // from the culprit's parent
};

// Adds hunks to an answer, one search at a time, until they carry the step.
class Isolator {
 public:
  Isolator(const Investigation& investigation, Mixes& mixes, const HunkOrder& order, Measured top)
      : investigation_(investigation), mixes_(mixes), order_(order), top_(std::move(top)) {}

  [[nodiscard]] Fewest run() {
    auto shortfall = search();
    const auto share = answer_.mix == mixes_.all() ? Share{1, {{1, 1}}}
                       : answer_.change            ? share_carried(*answer_.change, mixes_.step())
                                                   : Share();
    return {guilty(), answer_.mix, share, is_confirmed(answer_), std::move(shortfall)};
  }

 private:
  struct Pick {
    Mix hunks;
    bool adds_its_part = false;  // if not, it is slow only with a later one, or noise chose it
  };

  // Says why if it could not narrow them.
  [[nodiscard]] std::optional<std::string> search() {
    while (picks_.size() < most_searches && !carries_all(answer_)) {
      const auto pick = narrow(investigation_, mixes_, order_, answer_.mix, top_.mix);
      if (pick.empty()) break;
      picks_.push_back({pick});
      const auto measured = mixes_.is_out_of_budget() ? std::nullopt : measure(guilty());
      if (!measured) break;
      picks_.back().adds_its_part = share_of(*measured) - share_of(answer_) > 1 - enough_share;
      answer_ = *measured;
    }
    if (!is_confirmed(answer_) || !std::ranges::includes(answer_.mix, guilty())) return give_up();
    const bool is_cut_short = picks_.size() == most_searches && !carries_all(answer_);
    drop_needless_picks();
    if (mixes_.is_out_of_budget()) return "the budget ran out";
    if (is_cut_short) return "the rest of the slowdown is spread over further hunks";
    return {};
  }

  [[nodiscard]] Mix guilty() const {
    Mix all;
    for (const auto& pick : picks_) all.insert(pick.hunks.begin(), pick.hunks.end());
    return all;
  }

  [[nodiscard]] bool is_confirmed(const Measured& one) const {
    return one.change && one.change->verdict == mixes_.step().verdict;
  }

  // A step without a size, such as a timeout, is carried whole or not at all.
  [[nodiscard]] double share_of(const Measured& one) const {
    if (!is_confirmed(one)) return 0;
    const bool both_lack_a_size = !(one.change->ratio > 0) && !(mixes_.step().ratio > 0);
    return share_carried(*one.change, mixes_.step()).value.value_or(both_lack_a_size ? 1 : 0);
  }

  [[nodiscard]] bool carries_all(const Measured& one) const {
    return share_of(one) >= enough_share * share_of(top_);
  }

  // With all that it turns out to need.
  [[nodiscard]] std::optional<Measured> measure(const Mix& hunks) {
    auto& needs = mixes_.needs();
    auto mix = needs.with_needed(hunks, top_.mix);
    for (; !mixes_.is_out_of_budget() && !mixes_.works(mix); mix = needs.with_needed(hunks, top_.mix)) {
      if (mixes_.learn_from_complaint(mix, top_.mix)) continue;
      auto rest = order_.hunks;
      std::erase_if(rest, [&](std::size_t hunk) { return mix.contains(hunk) || !top_.mix.contains(hunk); });
      const auto steps = needs.steps(rest);
      needs.add(hunks, steps[mixes_.first_turn(mix, steps, false)]);
    }
    if (mix == top_.mix) return top_;
    const auto change = mixes_.is_out_of_budget()
                            ? std::nullopt
                            : mixes_.compare(mixes_.revision_of({}), mixes_.revision_of(mix));
    return change ? std::optional(Measured{mix, change}) : std::nullopt;
  }

  void drop_needless_picks() {
    for (auto place = picks_.size(); place-- > 0 && picks_.size() > 1;) {
      if (picks_[place].adds_its_part) continue;
      const auto fewer = measure(without(guilty(), picks_[place].hunks));
      if (!fewer || !is_confirmed(*fewer) || share_of(answer_) - share_of(*fewer) > 1 - enough_share)
        continue;
      picks_.erase(picks_.begin() + static_cast<long>(place));
      answer_ = *fewer;
    }
  }

  // Out of time, the suspects so far are the answer. Otherwise nothing is known beyond the whole change.
  [[nodiscard]] std::string give_up() {
    if (mixes_.is_out_of_budget() && !picks_.empty() && guilty() != top_.mix) {
      answer_ = {joined(answer_.mix, guilty())};
      return "the budget ran out. The slowdown starts among these, which is not confirmed";
    }
    picks_ = {{top_.mix}};
    answer_ = top_;
    return mixes_.is_out_of_budget() ? "the budget ran out" : "fresh runs confirmed no smaller set";
  }

  const Investigation& investigation_;
  Mixes& mixes_;
  const HunkOrder& order_;
  Measured top_;
  std::vector<Pick> picks_;
  Measured answer_;
};

}  // namespace

Fewest find_fewest(const Investigation& investigation, Mixes& mixes, const HunkOrder& order, const Mix& among,
                   const CaseChange& change) {
  return Isolator(investigation, mixes, order, {among, change}).run();
}

}  // namespace culprit::investigate
