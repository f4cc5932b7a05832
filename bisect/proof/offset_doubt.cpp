#include "bisect/proof/offset_doubt.hpp"

#include <algorithm>
#include <cmath>

#include "bisect/locate/offsets.hpp"
#include "bisect/locate/rivals.hpp"

namespace culprit::bisect {
namespace {

Hypothesis hypothesis_of(const CaseModel& case_model, std::span<const Jump> jumps) {
  Hypothesis hypothesis{.log_prior = jumps.empty() ? kLogOddsOfNoJump : 0};
  for (const Jump& jump : jumps) {
    const auto reaches = [&layout = case_model.layout, region = jump.region](NodeId node) {
      const auto index = layout.index_of(node);
      return index && layout.regions[region].reaches[*index];
    };
    hypothesis.terms.push_back({reaches, jump.shift});
    hypothesis.log_prior += case_model.fitter.log_prior(jump.region);
  }
  return hypothesis;
}

}  // namespace

double doubt_from_offsets(const CaseModel& case_model, const Series& series, const Jump& claimed) {
  constexpr std::size_t kRivals = 8;  // the likeliest few; a judgement, which bounds the time taken
  std::vector<Model> models = rivals_for_place(case_model.fitter, case_model.best, claimed.region).models;
  const auto moved = models.begin() + std::min<std::ptrdiff_t>(2, std::ssize(models));  // the second drops it
  std::sort(moved, models.end(), [](const Model& a, const Model& b) { return a.score > b.score; });
  models.resize(std::min(models.size(), kRivals));

  // The model knows nothing of offsets, so its other small steps may be offsets themselves.
  const auto dubious = [&](const Jump& jump) {
    const Jump* own = case_model.best.jump_in(jump.region);
    return own != nullptr && own != &claimed && std::abs(own->shift) < 2 * kOffsetReach;
  };
  std::vector<Hypothesis> hypotheses;
  std::size_t guilty = 0;
  for (Model& model : models) {
    hypotheses.push_back(hypothesis_of(case_model, model.jumps));
    if (std::erase_if(model.jumps, dubious) > 0) hypotheses.push_back(hypothesis_of(case_model, model.jumps));
    if (guilty == 0) guilty = hypotheses.size();
  }
  const std::vector<double> shares = weigh_with_offsets(hypotheses, case_model.contrasts, series);
  double doubt = 0;
  for (std::size_t i = guilty; i < shares.size(); ++i) doubt += shares[i];
  return doubt;
}

}  // namespace culprit::bisect
