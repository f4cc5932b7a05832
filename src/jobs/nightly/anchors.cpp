#include "jobs/nightly/anchors.hpp"

#include <algorithm>

namespace culprit::jobs {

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

void thin_out(Anchors& anchors, long night) {
  // The share of its age that an anchor's cases keep if they join the next one.
  const auto kept = [&](std::size_t i) {
    return double(night - anchors[i + 1].night + 1) / double(night - anchors[i].night + 1);
  };
  while (anchors.size() > most_anchors) {
    std::size_t best = 0;
    for (std::size_t i = 1; i + 1 < anchors.size(); ++i) {
      if (kept(i) > kept(best)) best = i;
    }
    std::ranges::move(anchors[best].cases, std::back_inserter(anchors[best + 1].cases));
    anchors.erase(anchors.begin() + static_cast<long>(best));
  }
}

}  // namespace culprit::jobs
