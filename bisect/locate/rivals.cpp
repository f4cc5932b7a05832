#include "bisect/locate/rivals.hpp"

#include <algorithm>
#include <cmath>

#include "bisect/statistics/numbers.hpp"

namespace culprit::bisect {
namespace {

constexpr std::size_t kMostJumps = 16;  // a judgement, which bounds the time of a fit

void keep(std::vector<Model>& models, std::optional<Model> model) {
  if (model) models.push_back(std::move(*model));
}

std::vector<Model> with_one_more(const Fitter& fitter, const Model& model) {
  std::vector<Model> models;
  for (std::size_t region = 0; region < fitter.regions() && model.jumps.size() < kMostJumps; ++region) {
    if (model.jump_in(region) != nullptr) continue;
    std::vector<Jump> jumps = model.jumps;
    jumps.push_back({region, 0});
    keep(models, fitter.fit(std::move(jumps)));
  }
  return models;
}

std::vector<Model> with_one_moved_or_dropped(const Fitter& fitter, const Model& model, const Jump& moved) {
  std::vector<Jump> others = model.jumps;
  std::erase_if(others, [&](const Jump& jump) { return jump.region == moved.region; });
  std::vector<Model> models;
  keep(models, fitter.fit(others));
  for (std::size_t region = 0; region < fitter.regions(); ++region) {
    if (model.jump_in(region) != nullptr) continue;
    std::vector<Jump> jumps = others;
    jumps.push_back({region, moved.shift});
    keep(models, fitter.fit(std::move(jumps)));
  }
  return models;
}

bool improve(Model& best, std::vector<Model> challengers) {
  constexpr double kClearly = 0.01;  // in nats; a judgement, which keeps rounding from swapping two models
  const auto winner = std::max_element(challengers.begin(), challengers.end(),
                                       [](const Model& a, const Model& b) { return a.score < b.score; });
  if (winner == challengers.end() || winner->score < best.score + kClearly) return false;
  best = std::move(*winner);
  return true;
}

Rivals weigh(const Model& best, std::vector<Model> models) {
  models.insert(models.begin(), best);
  std::vector<double> scores;
  scores.reserve(models.size());
  for (const Model& model : models) scores.push_back(model.score);
  return {std::move(models), shares_of(scores)};
}

struct Forecast {
  double share;
  std::vector<double> levels;  // by built commit
};

std::vector<Forecast> forecasts_of(const Rivals& rivals, const Layout& layout) {
  const double negligible = rivals.doubt() / 200;
  std::vector<Forecast> forecasts;
  for (std::size_t i = 0; i < rivals.models.size(); ++i) {
    if (i > 0 && rivals.shares[i] <= negligible) continue;
    Forecast& forecast = forecasts.emplace_back(Forecast{rivals.shares[i], {}});
    for (std::size_t index = 0; index < layout.built.size(); ++index) {
      forecast.levels.push_back(rivals.models[i].level(layout, index));
    }
  }
  return forecasts;
}

// The variance of the forecast difference. Beyond `plain`, a wider disagreement is no easier to see.
double disagreement(std::span<const Forecast> forecasts, std::size_t one, std::size_t other, double plain) {
  const double expected = forecasts.front().levels[other] - forecasts.front().levels[one];
  double mean = 0;
  double mean_square = 0;
  for (const Forecast& forecast : forecasts) {
    const double off = std::clamp(forecast.levels[other] - forecast.levels[one] - expected, -plain, plain);
    mean += forecast.share * off;
    mean_square += forecast.share * square(off);
  }
  return mean_square - square(mean);
}

// The mutual information between the true model and one pair of runs, from pairwise divergences.
double information(std::span<const Forecast> forecasts, std::size_t one, std::size_t other,
                   const Noise& noise) {
  double information = 0;
  for (const Forecast& truth : forecasts) {
    double told_apart = 0;
    for (const Forecast& rival : forecasts) {
      const double error = rival.levels[other] - rival.levels[one] - truth.levels[other] + truth.levels[one];
      told_apart -= rival.share * std::expm1(-noise.divergence(error) / 2);
    }
    information -= truth.share * std::log1p(-told_apart);
  }
  return information;
}

}  // namespace

Model likeliest_model(const Fitter& fitter) {
  constexpr int kSweeps = 6;  // a judgement, which bounds the time of a fit
  Model best = fitter.fit({}).value();
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    while (improve(best, with_one_more(fitter, best))) {
    }
    if (sweep == 0 && best.jumps.size() <= 1) break;  // every place for one jump has been tried
    bool moved = false;
    for (const Jump& jump : std::vector(best.jumps)) {
      moved = improve(best, with_one_moved_or_dropped(fitter, best, *best.jump_in(jump.region))) || moved;
    }
    if (!moved) break;
  }
  return best;
}

Rivals rivals_for_place(const Fitter& fitter, const Model& best, std::size_t region) {
  return weigh(best, with_one_moved_or_dropped(fitter, best, *best.jump_in(region)));
}

Rivals rivals_for_remainder(const Fitter& fitter, const Model& best, double least) {
  std::vector<Model> models = with_one_more(fitter, best);
  std::erase_if(models, [&](const Model& model) { return std::abs(model.jumps.back().shift) < least; });
  // Runs that merely fail to show a jump do not rule it out. These rivals stand until runs do.
  const double log_share_of_sizes = std::log(0.25);
  for (std::size_t region = 0; region < fitter.regions(); ++region) {
    if (best.jump_in(region) != nullptr) continue;
    for (const double shift : {-least, least}) {
      auto model = fitter.fit(best.jumps, Jump{region, shift});
      if (model) model->score += log_share_of_sizes;
      keep(models, std::move(model));
    }
  }
  return weigh(best, std::move(models));
}

Match most_telling_match(const Rivals& rivals, const Layout& layout, const Noise& noise,
                         std::span<const NodeId> references) {
  const std::vector<Forecast> forecasts = forecasts_of(rivals, layout);
  const double plain = 4 * noise.spread();
  std::pair<std::size_t, std::size_t> best;
  double most = 0;
  for (const NodeId reference : references) {
    const std::size_t one = layout.index_of(reference).value();
    for (std::size_t other = 0; other < layout.built.size(); ++other) {
      const double found = disagreement(forecasts, one, other, plain);
      if (found > most) best = {one, other};
      most = std::max(most, found);
    }
  }
  return {layout.built[best.first], layout.built[best.second],
          information(forecasts, best.first, best.second, noise)};
}

}  // namespace culprit::bisect
