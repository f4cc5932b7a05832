#include "bisect/proof/offset_doubt.hpp"

#include <algorithm>
#include <cmath>

#include "bisect/locate/offsets.hpp"
#include "bisect/locate/rivals.hpp"

namespace culprit::bisect {
namespace {

Hypothesis hypothesis_of(const Inquiry& inquiry, std::span<const Jump> jumps) {
  Hypothesis hypothesis{.log_prior = jumps.empty() ? kLogOddsOfNoJump : 0};
  for (const Jump& jump : jumps) {
    const auto reaches = [&layout = inquiry.layout, region = jump.region](NodeId node) {
      const auto probe = layout.probe_at(node);
      return probe && layout.regions[region].reaches[*probe];
    };
    hypothesis.terms.push_back({reaches, jump.shift});
    hypothesis.log_prior += inquiry.fitter.log_prior(jump.region);
  }
  return hypothesis;
}

}  // namespace

double doubt_from_offsets(const Inquiry& inquiry, const Series& series, const Jump& claimed) {
  constexpr std::size_t kRivals = 8;
  std::vector<Model> models = rivals_for_place(inquiry.fitter, inquiry.best, claimed.region).models;
  const auto moved = models.begin() + std::min<std::ptrdiff_t>(2, std::ssize(models));  // the second drops it
  std::sort(moved, models.end(), [](const Model& a, const Model& b) { return a.score > b.score; });
  models.resize(std::min(models.size(), kRivals));

  // The model knows nothing of offsets, so its other small steps may be offsets themselves.
  const auto dubious = [&](const Jump& jump) {
    const Jump* own = inquiry.best.jump_in(jump.region);
    return own != nullptr && own != &claimed && std::abs(own->shift) < 2 * kOffsetReach;
  };
  std::vector<Hypothesis> hypotheses;
  std::size_t guilty = 0;
  for (Model& model : models) {
    hypotheses.push_back(hypothesis_of(inquiry, model.jumps));
    if (std::erase_if(model.jumps, dubious) > 0) hypotheses.push_back(hypothesis_of(inquiry, model.jumps));
    if (guilty == 0) guilty = hypotheses.size();
  }
  const std::vector<double> shares = weigh_with_offsets(hypotheses, inquiry.contrasts, series);
  double doubt = 0;
  for (std::size_t i = guilty; i < shares.size(); ++i) doubt += shares[i];
  return doubt;
}

}  // namespace culprit::bisect
