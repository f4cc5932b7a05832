#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bisect/search.hpp"
#include "engine/search.hpp"

namespace culprit::engine {

// Hands advice to a search, tells the user of it, and stores it, so that a resumed search starts from it.
class Guidance {
 public:
  // All but `stage` must outlive it.
  Guidance(Workspace& workspace, Job& job, std::string stage, const Range& range, bisect::Search& search);

  // Whether there was any.
  bool take(const std::optional<Advice>& advice);

  [[nodiscard]] const std::optional<Hints>& hints() const { return hints_; }

  // Whether its advice was stored by an earlier process, so that nothing need be traced again.
  [[nodiscard]] bool is_resumed() const { return is_resumed_; }

  // The hints, with what they saved a search that measured these points.
  [[nodiscard]] std::optional<Hints> account(const std::vector<Point>& measured) const;

 private:
  void apply(const Advice& advice);

  Workspace& workspace_;
  Job& job_;
  std::string stage_;
  const Range& range_;
  bisect::Search& search_;
  std::optional<Hints> hints_;
  bool is_resumed_ = false;
};

}  // namespace culprit::engine
