#include "investigate/isolation/remedy.hpp"

#include "base/text.hpp"

namespace culprit::investigate {
namespace {

// The culprit without the guilty hunks, and without as few others as it takes to work.
Mix working_rest(Mixes& mixes, const Mix& guilty) {
  while (true) {
    auto rest = without(mixes.all(), mixes.needs().with_dependents(guilty));
    if (mixes.is_out_of_budget() || mixes.works(rest)) return rest;
    if (mixes.learn_from_complaint(rest, mixes.all())) continue;
    // The parent works, so some hunk of the rest is the first that cannot do without the guilty ones.
    const auto steps = mixes.needs().steps({rest.begin(), rest.end()});
    mixes.needs().add(steps[mixes.first_turn({}, steps, true)], guilty);
  }
}

bool measure(Mixes& mixes, const Revision& slow, const Revision& patched, Remedy& remedy, Caveats& caveats) {
  const auto change = mixes.compare(slow, patched);
  if (!change || change->verdict != Verdict::faster) {
    caveats.emplace_back(Caveat::no_remedy,
                         mixes.is_out_of_budget()
                             ? "the budget ran out before it was measured"
                             : "taking the hunks back on " + remedy.onto + " was not measurably faster");
    return false;
  }
  const auto [value, interval] = share_recovered(*change, mixes.step());
  remedy.recovered = value;
  remedy.interval = interval;
  return true;
}

}  // namespace

std::optional<Remedy> find_remedy(const Investigation& investigation, Mixes& mixes, const Mix& guilty,
                                  const Revision& bad, Caveats& caveats) {
  const auto& [source, parent, commit] = mixes.culprit();
  const auto& repository = source.repository;
  Remedy remedy{.onto = revision_label(bad), .onto_commit = bad.commit, .job = investigation.job.id()};
  auto rest = without(mixes.all(), mixes.needs().with_dependents(guilty));
  // The guess at what else must go is tried on the bad end first, as it is mostly right.
  for (bool is_known_to_work = false;
       source.path.empty() && commit != bad.commit && !mixes.is_out_of_budget();) {
    const auto taken_back = repository.take_back(mixes.commit_of(rest), commit, bad.commit);
    remedy.conflicts = taken_back.conflicts;
    if (!taken_back.commit) break;
    if (*taken_back.commit == bad.commit) {
      caveats.emplace_back(Caveat::no_remedy, remedy.onto + " no longer has those hunks");
      return {};
    }
    investigation.workspace.mark_private(*taken_back.commit);
    const Revision patched{*taken_back.commit, bad.toolchain, "the patch"};
    remedy.broken = !mixes.works(patched);
    if (!remedy.broken) {
      remedy.patch = repository.patch_to_apply(bad.commit, patched.commit, "");
      return measure(mixes, bad, patched, remedy, caveats) ? std::optional(remedy) : std::nullopt;
    }
    if (std::exchange(is_known_to_work, true)) break;
    rest = working_rest(mixes, guilty);
  }

  if (commit != bad.commit) std::tie(remedy.onto, remedy.onto_commit) = std::pair(short_hash(commit), commit);
  rest = working_rest(mixes, guilty);
  remedy.patch = repository.patch_to_apply(commit, mixes.commit_of(rest), source.path);
  if (!rest.empty())
    return measure(mixes, mixes.revision_of(mixes.all()), mixes.revision_of(rest), remedy, caveats)
               ? std::optional(remedy)
               : std::nullopt;
  // That gives the parent, beside which the culprit has been measured.
  remedy.recovered = 1;
  remedy.interval = {1, 1};
  return remedy;
}

}  // namespace culprit::investigate
