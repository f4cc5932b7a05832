#pragma once

#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/fields.hpp"

namespace culprit::watch {

// An older head, since which no change in these cases has been seen. Steps too small for one night add up
// against it, and a slowdown that was told cannot: its cases have moved to a newer anchor.
struct Anchor {
  std::string commit;
  long night = 0;       // on which it was the head
  std::string checked;  // the last head that was compared with it
  std::vector<CaseName> cases;

  CULPRIT_FIELDS(commit, night, checked, cases)
};

// Oldest first. Each case has at most one.
using Anchors = std::vector<Anchor>;

// Each costs a comparison a night.
inline constexpr std::size_t most_anchors = 3;

// Makes tonight's head the anchor of these cases.
void move_anchor(Anchors& anchors, const Focus& cases, const std::string& head, long night);

// Those of `cases` that have no anchor.
[[nodiscard]] Focus unanchored(const Anchors& anchors, Focus cases);

// Joins anchors until `most_anchors` are left. The oldest stays, and cases only ever move to a newer one,
// which cannot bring back a slowdown that was told.
void thin_out(Anchors& anchors);

}  // namespace culprit::watch
