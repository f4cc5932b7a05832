#pragma once

#include <string>

#include "model/watch.hpp"

namespace culprit::watch {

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
