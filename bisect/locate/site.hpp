// The suspects for one step, with the revisions around them whose runs can prove it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "bisect/graph.hpp"

namespace culprit::bisect {

// Whatever `top` has that all of its `parents` lack came from one of the `suspects`.
struct Site {
  NodeId top = 0;
  std::vector<NodeId> parents;   // of the suspects as a whole: the nearest working commits below them
  std::vector<NodeId> suspects;  // ascending, and ending with `top`

  friend bool operator==(const Site&, const Site&) = default;
};

// The smallest site around `core`, an ascending list of nodes in the range, whose top and parents are not
// `unusable`. Empty if no usable node inherits from the core.
[[nodiscard]] std::optional<Site> site_around(const Graph& graph, std::span<const NodeId> core,
                                              const std::function<bool(NodeId)>& unusable);

}  // namespace culprit::bisect
