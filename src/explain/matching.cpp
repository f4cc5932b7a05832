#include "explain/matching.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "binary/names.hpp"

namespace culprit::explain {
namespace {

using Key = std::tuple<std::string, std::array<int, 3>, std::array<int, 3>>;

Key key_of(const std::string& name, const Shape& shape = {}) { return {name, shape.grid, shape.block}; }

// From the surest sign of kinship to the weakest.
constexpr std::array<Key (*)(const Work&), 5> keys{
    [](const Work& work) { return key_of(work.name, work.operation.shape); },
    [](const Work& work) { return key_of(work.name); },
    [](const Work& work) { return key_of(binary::family_of(work.name), work.operation.shape); },
    [](const Work& work) { return key_of(binary::family_of(work.name)); },
    [](const Work& work) { return key_of("", work.operation.shape); }};

std::vector<Work> kernels_of(const Loop& loop) {
  std::vector<Work> kernels = loop.work;
  std::erase_if(kernels, [](const Work& work) { return work.operation.kind != Kind::kernel; });
  return kernels;
}

Work sum_of(const std::vector<Work>& kernels) {
  if (kernels.empty()) return {};
  Work sum = *std::ranges::max_element(kernels, {}, &Work::seconds);
  sum.count = sum.seconds = 0;
  for (const Work& kernel : kernels) {
    sum.count += kernel.count;
    sum.seconds += kernel.seconds;
  }
  return sum;
}

double product_of(const std::array<int, 3>& sizes) {
  return static_cast<double>(sizes[0]) * sizes[1] * sizes[2];
}

}  // namespace

std::vector<Match> match_kernels(const Loop& before, const Loop& after, Leftovers leftovers) {
  using Sides = std::array<std::vector<Work>, 2>;
  Sides left{kernels_of(before), kernels_of(after)};
  std::vector<Match> matches;
  for (const auto key : keys) {
    std::map<Key, Sides> groups;
    for (const std::size_t side : {0, 1}) {
      for (Work& kernel : std::exchange(left[side], {}))
        groups[key(kernel)][side].push_back(std::move(kernel));
    }
    for (const auto& [shared, group] : groups) {
      if (!group[0].empty() && !group[1].empty()) {
        matches.push_back({sum_of(group[0]), sum_of(group[1])});
        continue;
      }
      for (const std::size_t side : {0, 1}) std::ranges::copy(group[side], std::back_inserter(left[side]));
    }
  }
  if (leftovers == Leftovers::apart) {
    for (const Work& kernel : left[0]) matches.push_back({kernel, {}, false});
    for (const Work& kernel : left[1]) matches.push_back({{}, kernel, false});
  } else if (!left[0].empty() || !left[1].empty()) {
    matches.push_back({sum_of(left[0]), sum_of(left[1]), false});
  }
  return matches;
}

double blocks_of(const Shape& shape) { return product_of(shape.grid); }

double threads_of(const Shape& shape) { return product_of(shape.block); }

}  // namespace culprit::explain
