#include "investigate/isolation/isolation.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "base/text.hpp"
#include "investigate/isolation/narrowing.hpp"
#include "investigate/isolation/remedy.hpp"

namespace culprit::investigate {
namespace {

constexpr std::size_t most_hunks = 10'000;
constexpr std::size_t longest_diff = 64 * 1024;

// These are judgements. Hunks that carry this much of a step are its answer, and one that adds less than the
// rest of it is left out. Each search adds a hunk, and one that needs more than a few has no short answer.
constexpr double enough_share = 0.9;
constexpr std::size_t most_searches = 6;

// Adds hunks to an answer, one search at a time, until they carry the step.
class Isolator {
 public:
  Isolator(const Investigation& investigation, Mixes& mixes) : investigation_(investigation), mixes_(mixes) {}

  // Says why if it could not.
  [[nodiscard]] std::optional<std::string> run(Caveats& caveats) {
    const auto order = order_hunks(investigation_, mixes_, caveats);
    for (std::size_t searches = 0; searches < most_searches && !carries_all(answer_); ++searches) {
      const auto pick = narrow(investigation_, mixes_, order, answer_.mix);
      if (pick.empty()) break;
      picks_.push_back({pick});
      const auto measured = mixes_.is_out_of_budget() ? std::nullopt : measure(guilty(), order);
      if (!measured) break;
      picks_.back().adds_its_part = share_of(*measured) - share_of(answer_) > 1 - enough_share;
      answer_ = *measured;
    }
    if (!is_confirmed(answer_) || !std::ranges::includes(answer_.mix, guilty())) return give_up();
    drop_needless_picks(order);
    if (mixes_.is_out_of_budget()) return "the budget ran out";
    return {};
  }

  [[nodiscard]] Mix guilty() const {
    Mix all;
    for (const auto& pick : picks_) all.insert(pick.hunks.begin(), pick.hunks.end());
    return all;
  }

  [[nodiscard]] const Mix& mix() const { return answer_.mix; }
  [[nodiscard]] Share share() const {
    return answer_.change ? share_carried(*answer_.change, mixes_.step()) : Share();
  }
  [[nodiscard]] bool is_confirmed() const { return is_confirmed(answer_); }

 private:
  struct Pick {
    Mix hunks;
    bool adds_its_part = false;  // if not, it is slow only with a later one, or noise chose it
  };
  struct Measured {
    Mix mix;
    std::optional<CaseChange> change;  // from the culprit's parent
  };

  [[nodiscard]] bool is_confirmed(const Measured& one) const {
    return one.change && one.change->verdict == mixes_.step().verdict;
  }

  // A step without a size, such as a timeout, is carried whole or not at all.
  [[nodiscard]] double share_of(const Measured& one) const {
    if (!is_confirmed(one)) return 0;
    return share_carried(*one.change, mixes_.step()).value.value_or(one.change->ratio > 0 ? 0 : 1);
  }

  [[nodiscard]] bool carries_all(const Measured& one) const { return share_of(one) >= enough_share; }

  // With all that it turns out to need.
  [[nodiscard]] std::optional<Measured> measure(const Mix& hunks, const HunkOrder& order) {
    auto& needs = mixes_.needs();
    auto mix = needs.with_needed(hunks, mixes_.all());
    for (; !mixes_.is_out_of_budget() && !mixes_.works(mix); mix = needs.with_needed(hunks, mixes_.all())) {
      if (mixes_.learn_from_complaint(mix, mixes_.all())) continue;
      auto rest = order.hunks;
      std::erase_if(rest, [&](std::size_t hunk) { return mix.contains(hunk); });
      const auto steps = needs.steps(rest);
      needs.add(hunks, steps[mixes_.first_turn(mix, steps, false)]);
    }
    if (mix == mixes_.all()) return Measured{mix, mixes_.step()};
    const auto change = mixes_.is_out_of_budget()
                            ? std::nullopt
                            : mixes_.compare(mixes_.revision_of({}), mixes_.revision_of(mix));
    return change ? std::optional(Measured{mix, change}) : std::nullopt;
  }

  void drop_needless_picks(const HunkOrder& order) {
    for (auto place = picks_.size(); place-- > 0 && picks_.size() > 1;) {
      if (picks_[place].adds_its_part) continue;
      const auto fewer = measure(without(guilty(), picks_[place].hunks), order);
      if (!fewer || !is_confirmed(*fewer) || share_of(answer_) - share_of(*fewer) > 1 - enough_share)
        continue;
      picks_.erase(picks_.begin() + static_cast<long>(place));
      answer_ = *fewer;
    }
  }

  // Out of time, the suspects so far are the answer. Otherwise nothing is known beyond the whole change.
  [[nodiscard]] std::string give_up() {
    if (mixes_.is_out_of_budget() && !picks_.empty() && guilty() != mixes_.all()) {
      answer_ = {joined(answer_.mix, guilty())};
      return "the budget ran out. The slowdown starts among these, which is not confirmed";
    }
    picks_ = {{mixes_.all()}};
    answer_ = {mixes_.all(), mixes_.step()};
    return mixes_.is_out_of_budget() ? "the budget ran out" : "fresh runs confirmed no smaller set";
  }

  const Investigation& investigation_;
  Mixes& mixes_;
  std::vector<Pick> picks_;
  Measured answer_;
};

void check_hunks(std::size_t count, const std::string& before, const std::string& after) {
  if (count == 0)
    throw Error(fmt::format("{} and {} have the same files", before, after),
                "name the fast one, then the slow one");
  if (count > most_hunks) {
    throw Error(fmt::format("{} and {} differ in {} hunks, and at most {} can be searched", before, after,
                            count, most_hunks),
                "find the commit first, with `culprit bisect`");
  }
}

Isolation describe(const Investigation& investigation, Mixes& mixes, const Mix& mix, const Mix& guilty) {
  const auto& [source, parent, commit] = mixes.culprit();
  Isolation isolation{.of = std::ssize(mixes.all())};
  for (const auto place : mix) {
    const auto& hunk = mixes.hunks()[place];
    isolation.hunks.push_back({source.path + hunk.path, hunk.line,
                               hunk.line > 0 ? std::ssize(split_lines(hunk.added)) : 0,
                               !guilty.contains(place)});
  }
  isolation.diff = source.repository.patch(parent, mixes.commit_of(mix));
  if (isolation.diff.size() > longest_diff)
    isolation.diff.resize(isolation.diff.rfind('\n', longest_diff) + 1);
  auto& executor = *investigation.workspace.executor;
  for (const auto& side : {Mix(), mix}) {
    if (const auto build =
            executor.kept({mixes.revision_of(side), lab::clean_copy(investigation.workspace.config)}))
      isolation.builds.push_back(build->checkout());
  }
  if (isolation.builds.size() < 2) isolation.builds.clear();
  return isolation;
}

}  // namespace

Isolated isolate(const Investigation& investigation, const Culprit& culprit, const CaseChange& step,
                 const Revision& bad, Caveats& caveats) {
  Mixes mixes(investigation, culprit, step);
  const auto count = mixes.all().size();
  check_hunks(count, short_hash(culprit.parent), short_hash(culprit.commit));
  if (count > 1)
    investigation.workspace.events(Message{fmt::format("Looking for the lines among {} hunks", count)});
  Isolator isolator(investigation, mixes);
  const auto shortfall = isolator.run(caveats);
  if (shortfall) caveats.emplace_back(Caveat::hunks_unconfirmed, *shortfall);

  Isolated isolated;
  if (step.verdict == Verdict::slower && isolator.is_confirmed())
    isolated.remedy = find_remedy(investigation, mixes, isolator.guilty(), bad, caveats);
  auto& isolation =
      isolated.isolation.emplace(describe(investigation, mixes, isolator.mix(), isolator.guilty()));
  const auto [value, interval] = isolator.mix() == mixes.all() ? Share{1, {{1, 1}}} : isolator.share();
  isolation.share = value;
  isolation.interval = interval;
  isolation.smallest = !shortfall;
  isolated.finished = !mixes.is_out_of_budget();
  return isolated;
}

// One for each halving, one for the answer alone, and one for the remedy.
long builds_to_isolate(const Culprit& culprit, bool has_hints) {
  const auto hunks = culprit.source.repository.hunks(culprit.parent, culprit.commit).size();
  return 1 + (hunks <= 1 ? 0 : has_hints ? 1 : 1 + static_cast<long>(std::bit_width(hunks - 1)));
}

IsolateResult run_isolate(engine::Workspace& workspace, const std::string& before_name,
                          const std::string& after_name) {
  const auto before = workspace.resolve(before_name), after = workspace.resolve(after_name);
  if (before.toolchain != after.toolchain)
    throw Error("the two revisions have different toolchains",
                "give both the same one; `culprit bisect` tells code from toolchain");
  check_hunks(workspace.repository.hunks(before.commit, after.commit).size(), before_name, after_name);
  engine::Job job(workspace, "isolate", {before.commit, after.commit, after.toolchain});
  workspace.events(Message{fmt::format("Isolating what changed from {} to {}, on {}", revision_label(before),
                                       revision_label(after), workspace.executor->machine().name())});
  const auto compared = engine::compare(workspace, job, {}, before, after);
  IsolateResult result{
      .outcome = compared.verdict == Verdict::same ? Outcome::no_change : Outcome::inconclusive,
      .cases = compared.cases,
      .caveats = compared.caveats,
      .before = before,
      .after = after};
  bool finished = compared.finished;
  if (const auto steps = moved(compared.cases); !steps.empty()) {
    workspace.events(Reproduced{steps});
    const auto isolated = isolate({workspace, job}, culprit_between(workspace, before, after), steps.front(),
                                  after, result.caveats);
    result.isolation = isolated.isolation;
    result.remedy = isolated.remedy;
    result.outcome = isolated.isolation->smallest ? Outcome::found : Outcome::narrowed;
    finished = finished && isolated.finished;
  }
  if (!finished) result.resume = workspace.invocation.command();
  job.conclude(result, finished);
  return result;
}

}  // namespace culprit::investigate
