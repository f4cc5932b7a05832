// Circular binary segmentation (Olshen and others, 2004) on ranks: cut out the stretch that differs most from
// the rest, and search the pieces again. Unlike a search for single steps, it sees a short-lived regression.
#include "bisect/changes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>
#include <tuple>

#include "base/averages.hpp"

namespace culprit::bisect {
namespace {

using Values = std::span<const double>;

// A level is the median of the values beside the step. Many of them place it and decide whether it reaches
// the threshold. The nearest few give its size, for real series wander by more than their noise. Both are
// judgements.
constexpr std::size_t wide_reach = 40;
constexpr std::size_t near_reach = 8;

// The part of the false alarms that plain levels may raise, and how many heights they are looked for at. Both
// are judgements: the false alarms are shared out, and their total stays the same.
constexpr double share_of_plain_levels = 0.1;
constexpr std::size_t most_plain_heights = 6;
// A case that flips between speeds has gaps too, so the order alone must be at least this unlikely. A
// judgement.
constexpr double likeliest_plain_order = 1e-3;

struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;
  double evidence = -std::numeric_limits<double>::infinity();  // -log p that it is like the rest.
};

// What a gap between two groups of values adds to their ranks. Even with heavy tails, each further value of
// the smaller group is only as likely to fall clear of the gap as the gap leaves room for.
double evidence_of_gap(double gap, double range, std::size_t smaller_group) {
  constexpr double least_room = 1e-4;  // For exact counts, which leave none. A judgement.
  return -static_cast<double>(smaller_group - 1) * std::log(std::max(1 - gap / range, least_room));
}

// Tells how unlike the other values a stretch of them is, by the Mann-Whitney test.
class Ranking {
 public:
  explicit Ranking(Values values)
      : sorted_(values.size()), rank_sums_(values.size() + 1), log_factorials_{0} {
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(values.size());
    for (const double value : values) order.emplace_back(value, order.size());
    std::ranges::sort(order);
    for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
      while (last < order.size() && order[last].first == order[first].first) ++last;
      for (std::size_t i = first; i < last; ++i) {
        sorted_[i] = order[i].first;
        rank_sums_[order[i].second + 1] = static_cast<double>(first + last - 1) / 2;
        log_factorials_.push_back(log_factorials_.back() + std::log(static_cast<double>(i + 1)));
      }
    }
    std::partial_sum(rank_sums_.begin(), rank_sums_.end(), rank_sums_.begin());
  }

  // Of all the stretches of this length, the one whose ranks are furthest from the average.
  [[nodiscard]] Stretch most_unusual(std::size_t length) const {
    const double average = static_cast<double>(length * (sorted_.size() - 1)) / 2;
    std::size_t best = 0;
    double furthest = 0;
    for (std::size_t begin = 0; begin + length <= sorted_.size(); ++begin) {
      const double distance = std::abs(rank_sums_[begin + length] - rank_sums_[begin] - average);
      if (distance > furthest) std::tie(furthest, best) = std::pair(distance, begin);
    }
    return judge(best, best + length);
  }

  [[nodiscard]] Stretch judge(std::size_t begin, std::size_t end) const {
    const std::size_t inside = end - begin, outside = sorted_.size() - inside;
    const auto pairs = static_cast<double>(inside * outside);
    const double wins = rank_sums_[end] - rank_sums_[begin] - static_cast<double>(inside * (inside - 1)) / 2;
    const double exceptions = std::min(wins, pairs - wins);

    // Two upper bounds on p. The normal one is tight for long, overlapping stretches. The other is for
    // short, distinct ones: at most exp(pi sqrt(2u / 3)) arrangements have u exceptions or fewer, by the
    // classic bound on integer partitions.
    const double variance = pairs * static_cast<double>(sorted_.size() + 1) / 12;
    const double normal = (pairs / 2 - exceptions) * (pairs / 2 - exceptions) / (2 * variance);
    const double counted = log_factorials_.back() - log_factorials_[inside] - log_factorials_[outside] -
                           std::numbers::pi * std::sqrt(2 * exceptions / 3);
    const double gap = exceptions == 0 ? gap_evidence(wins == 0 ? inside : outside) : 0;
    return {begin, end, std::max(normal, counted) + gap - std::numbers::ln2};
  }

 private:
  // Ranks cannot prove a step in ten values, however plain it is. So where the lowest `count` are one side,
  // the gap above them counts too.
  [[nodiscard]] double gap_evidence(std::size_t count) const {
    return evidence_of_gap(sorted_[count] - sorted_[count - 1], sorted_.back() - sorted_.front(),
                           std::min(count, sorted_.size() - count));
  }

  std::vector<double> sorted_;
  std::vector<double> rank_sums_;  // Of the values before each index. Ranks start at 0; ties share theirs.
  std::vector<double> log_factorials_;
};

// Its evidence is corrected for the number tried: half of the error rate goes to the stretches that reach
// an end, which are single steps, and half to the others.
Stretch most_unusual_stretch(Values values) {
  const std::size_t count = values.size();
  if (count < 2 * shortest_level) return {};
  const Ranking ranking(values);
  Stretch step, inner;
  const auto keep_best = [](Stretch& best, const Stretch& other) {
    if (other.evidence > best.evidence) best = other;
  };
  const auto cuts = static_cast<double>(count - 2 * shortest_level + 1);
  for (std::size_t cut = shortest_level; cut + shortest_level <= count; ++cut) {
    // Half of the steps' part is spread evenly, and half goes mostly to the latest, which matter most and
    // have the fewest values to show for it. The sum of 1 / (age * (age + 1)) is under 1.
    const auto age = static_cast<double>(count - shortest_level - cut + 1);
    Stretch after = ranking.judge(cut, count);
    after.evidence += std::log((1 / cuts + 1 / (age * (age + 1))) / 4);
    keep_best(step, after);
  }

  std::size_t tried = 0;
  for (std::size_t length = shortest_level; length + shortest_level <= count; length += 1 + length / 8) {
    keep_best(inner, ranking.most_unusual(length));
    tried += count - length + 1;
  }
  inner.evidence -= std::log(2.0 * static_cast<double>(tried));
  return inner.evidence > step.evidence ? inner : step;
}

// The bounds of the levels, from 0 to the number of values. Some are misplaced or needless.
std::vector<std::size_t> propose_cuts(Values values, double needed_evidence) {
  std::vector<std::size_t> cuts{0, values.size()};
  for (std::size_t piece = 0; piece + 1 < cuts.size();) {
    const std::size_t begin = cuts[piece];
    const Stretch stretch = most_unusual_stretch(values.subspan(begin, cuts[piece + 1] - begin));
    if (stretch.evidence < needed_evidence) {
      ++piece;
      continue;
    }
    cuts.insert(cuts.begin() + static_cast<std::ptrdiff_t>(piece) + 1,
                {begin + stretch.begin, begin + stretch.end});
    cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  }
  return cuts;
}

double median_of(Values values) { return median({values.begin(), values.end()}); }

// Two neighbouring levels.
struct Neighbours {
  Neighbours(Values values, const std::vector<std::size_t>& cuts, std::size_t cut)
      : both(values.subspan(cuts[cut - 1], cuts[cut + 1] - cuts[cut - 1])),
        split(cuts[cut] - cuts[cut - 1]) {}

  [[nodiscard]] Values left(std::size_t reach) const {
    return both.first(split).last(std::min(split, reach));
  }
  [[nodiscard]] Values right(std::size_t reach) const {
    return both.subspan(split, std::min(both.size() - split, reach));
  }
  [[nodiscard]] double before(std::size_t reach) const { return median_of(left(reach)); }
  [[nodiscard]] double after(std::size_t reach) const { return median_of(right(reach)); }

  // How far the slope within the levels (Theil and Sen's) carries from the middle of one to that of the
  // other. Zero unless Kendall's test shows a slope, at two standard deviations.
  [[nodiscard]] double drift() const {
    std::vector<double> slopes;
    double rises = 0, variance = 0, distance = 0;
    for (const Values level : {left(wide_reach), right(wide_reach)}) {
      for (std::size_t i = 0; i < level.size(); ++i) {
        for (std::size_t j = i + 1; j < level.size(); ++j) {
          slopes.push_back((level[j] - level[i]) / static_cast<double>(j - i));
          rises += (level[j] > level[i]) - (level[j] < level[i]);
        }
      }
      const auto count = static_cast<double>(level.size());
      variance += count * (count - 1) * (2 * count + 5) / 18;
      distance += count / 2;
    }
    return std::abs(rises) < 2 * std::sqrt(variance) ? 0 : median(std::move(slopes)) * distance;
  }

  [[nodiscard]] double evidence() const {
    if (std::min(split, both.size() - split) < shortest_level)
      return -std::numeric_limits<double>::infinity();
    return Ranking(both).judge(0, split).evidence;
  }

  // The split that leaves the least absolute deviation from the two levels.
  [[nodiscard]] std::size_t best_split() const {
    const double old_level = before(wide_reach), new_level = after(wide_reach);
    std::size_t best = split;
    double cost = 0, least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < both.size() && old_level != new_level; ++i) {
      cost += std::abs(both[i - 1] - old_level) - std::abs(both[i - 1] - new_level);
      if (cost < least) std::tie(least, best) = std::pair(cost, i);
    }
    return best;
  }

  Values both;
  std::size_t split;
};

// Moves each cut to its best place, and removes those that do not part two different levels, weakest first.
void settle_cuts(Values values, std::vector<std::size_t>& cuts, double needed_evidence) {
  std::vector<double> evidence(cuts.size(), std::numeric_limits<double>::infinity());
  const auto settle = [&](std::size_t first, std::size_t last) {
    for (std::size_t cut = std::max<std::size_t>(first, 1); cut <= last && cut + 1 < cuts.size(); ++cut) {
      cuts[cut] = cuts[cut - 1] + Neighbours(values, cuts, cut).best_split();
    }
    for (std::size_t cut = std::max<std::size_t>(first, 2) - 1; cut <= last + 1 && cut + 1 < cuts.size();
         ++cut) {
      evidence[cut] = Neighbours(values, cuts, cut).evidence();
    }
  };
  settle(0, cuts.size());
  for (auto weakest = std::ranges::min_element(evidence); *weakest < needed_evidence;
       weakest = std::ranges::min_element(evidence)) {
    const auto cut = weakest - evidence.begin();
    evidence.erase(weakest);
    cuts.erase(cuts.begin() + cut);
    settle(static_cast<std::size_t>(cut) - 1, static_cast<std::size_t>(cut));
  }
}

// Values that are neighbours once sorted.
struct Height {
  double low = 0;
  double high = 0;
  std::size_t count = 0;
};

// The groups between the `bounds`, but for those too small for a level: their values are outliers.
std::vector<Height> heights_between(Values sorted, std::vector<std::size_t> bounds) {
  bounds.insert(bounds.end(), {0, sorted.size()});
  std::ranges::sort(bounds);
  std::vector<Height> heights;
  for (std::size_t i = 1; i < bounds.size(); ++i) {
    const std::size_t count = bounds[i] - bounds[i - 1];
    if (count >= shortest_level) heights.push_back({sorted[bounds[i - 1]], sorted[bounds[i] - 1], count});
  }
  return heights;
}

double log_choices(std::size_t among, std::size_t chosen) {
  double sum = 0;
  for (std::size_t i = 1; i <= chosen; ++i)
    sum += std::log(static_cast<double>(among - chosen + i) / static_cast<double>(i));
  return sum;
}

// Where the values pass from one height to another, if they stay at each for a level, the gaps between the
// heights dwarf their noise, and chance does not explain it.
std::vector<std::size_t> cuts_between(Values values, const std::vector<Height>& heights,
                                      double needed_evidence) {
  std::vector<std::size_t> cuts, visits(heights.size());
  auto current = heights.end();
  std::size_t length = shortest_level;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto height = std::ranges::lower_bound(heights, values[i], {}, &Height::high);
    if (height == heights.end() || values[i] < height->low) continue;
    if (height != current) {
      if (length < shortest_level) return {};
      if (current != heights.end()) cuts.push_back(i);
      ++visits[static_cast<std::size_t>(height - heights.begin())];
      current = height;
      length = 0;
    }
    ++length;
  }
  if (length < shortest_level || heights.size() < 2) return {};

  // All the orders of these values, against those with as many levels. Each further level halves its share.
  const auto kinds = static_cast<double>(heights.size()), steps = static_cast<double>(cuts.size());
  double evidence = -std::log(kinds) - steps * std::log(kinds - 1) - (steps + 2 - kinds) * std::numbers::ln2;
  double of_gaps = 0;
  std::size_t counted = 0;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const auto& [low, high, count] = heights[i];
    counted += count;
    evidence += log_choices(counted, count) -
                log_choices(count - (shortest_level - 1) * visits[i] - 1, visits[i] - 1);
    if (i == 0) continue;
    const Height& below = heights[i - 1];
    if (2 * (low - below.high) < high - below.low) return {};
    of_gaps += evidence_of_gap(low - below.high, high - below.low, std::min(count, below.count));
  }
  if (evidence < -std::log(likeliest_plain_order) || evidence + of_gaps < needed_evidence) return {};
  return cuts;
}

// Several short levels hide each other from a test of one stretch against the rest. So the values are also
// grouped at their widest gaps, without regard to their order, and the order of the groups is tested.
std::vector<std::size_t> plain_cuts(Values values, double needed_evidence) {
  if (values.size() < 3 * shortest_level) return {};
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<std::pair<double, std::size_t>> gaps;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] > sorted[i - 1])
      gaps.emplace_back((sorted[i - 1] - sorted[i]) / (std::abs(sorted[i - 1]) + std::abs(sorted[i])), i);
  }
  const auto widest = std::span(gaps).first(std::min(gaps.size(), most_plain_heights - 1));
  std::ranges::partial_sort(gaps, gaps.begin() + std::ssize(widest));

  std::vector<std::size_t> bounds, best;
  for (const auto& gap : widest) {
    bounds.push_back(gap.second);
    auto cuts = cuts_between(values, heights_between(sorted, bounds),
                             needed_evidence + std::log(static_cast<double>(widest.size())));
    // A single step is for the ranks to judge.
    if (cuts.size() > std::max<std::size_t>(best.size(), 1)) best = std::move(cuts);
  }
  return best;
}

// Looks in the whole series, and within each level. A plain cut replaces any other that is too near it.
void add_plain_cuts(Values values, std::vector<std::size_t>& cuts, double needed_evidence) {
  std::vector<std::size_t> plain = plain_cuts(values, needed_evidence);
  for (std::size_t piece = 1; piece < cuts.size() && cuts.size() > 2; ++piece) {
    const std::size_t begin = cuts[piece - 1];
    for (const std::size_t cut : plain_cuts(values.subspan(begin, cuts[piece] - begin), needed_evidence))
      plain.push_back(begin + cut);
  }
  for (const std::size_t cut : plain) {
    std::erase_if(cuts, [&](std::size_t other) {
      return other < cut + shortest_level && cut < other + shortest_level;
    });
    cuts.insert(std::ranges::lower_bound(cuts, cut), cut);
  }
}

// 1 for a rise, -1 for a fall, 0 for too little of either.
int sign_of_change(const ChangePoint& change, double threshold) {
  const double step = change.after - change.before;
  if (step == 0 || std::abs(step) < threshold * std::abs(change.before)) return 0;
  return step > 0 ? 1 : -1;
}

}  // namespace

std::vector<ChangePoint> find_changes(Values values, const ChangePolicy& policy) {
  const double needed_evidence = -std::log((1 - share_of_plain_levels) * policy.false_alarm_rate);
  std::vector<std::size_t> cuts = propose_cuts(values, needed_evidence);
  settle_cuts(values, cuts, needed_evidence);
  add_plain_cuts(values, cuts, -std::log(share_of_plain_levels * policy.false_alarm_rate));

  std::vector<ChangePoint> changes;
  for (std::size_t cut = 1; cut + 1 < cuts.size(); ++cut) {
    const Neighbours levels(values, cuts, cut);
    const ChangePoint wide{cuts[cut], levels.before(wide_reach), levels.after(wide_reach)};
    const ChangePoint near{cuts[cut], levels.before(near_reach), levels.after(near_reach)};
    const int direction = sign_of_change(wide, policy.threshold);
    if (direction == 0) continue;
    // The pieces of a steady slope differ too, but by no more than the slope explains.
    if (sign_of_change({wide.index, wide.before, wide.after - levels.drift()}, policy.threshold) != direction)
      continue;
    changes.push_back(sign_of_change(near, policy.threshold) == direction ? near : wide);
  }
  return changes;
}

}  // namespace culprit::bisect
