#include "watch/nightly/anchors.hpp"

#include <algorithm>

namespace culprit::watch {

void move_anchor(Anchors& anchors, const Focus& cases, const std::string& head, long night) {
  if (cases.empty()) return;
  for (auto& anchor : anchors)
    std::erase_if(anchor.cases, [&](const auto& name) { return cases.contains(name); });
  std::erase_if(anchors, [](const Anchor& anchor) { return anchor.cases.empty(); });
  if (anchors.empty() || anchors.back().commit != head) anchors.push_back({head, night, head});
  anchors.back().cases.insert(anchors.back().cases.end(), cases.begin(), cases.end());
}

Focus unanchored(const Anchors& anchors, Focus cases) {
  for (const auto& anchor : anchors) {
    for (const auto& name : anchor.cases) cases.erase(name);
  }
  return cases;
}

void thin_out(Anchors& anchors) {
  // The nights of drift that an anchor's cases forget if they join the next one.
  const auto loss = [&](std::size_t i) {
    return (anchors[i + 1].night - anchors[i].night) * std::ssize(anchors[i].cases);
  };
  while (anchors.size() > most_anchors) {
    std::size_t best = 1;
    for (std::size_t i = 2; i + 1 < anchors.size(); ++i) {
      if (loss(i) <= loss(best)) best = i;
    }
    std::ranges::move(anchors[best].cases, std::back_inserter(anchors[best + 1].cases));
    anchors.erase(anchors.begin() + static_cast<long>(best));
  }
}

}  // namespace culprit::watch
