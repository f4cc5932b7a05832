// For Python and Triton, the text of a function stands for its machine code.
#pragma once

#include <string>
#include <vector>

#include "binary/line_table.hpp"
#include "engine/search.hpp"

namespace culprit::investigate {

// For each node, a hash of the functions that hold `lines` at the node `at`, less comments and empty lines.
// `contents` is a hash of their files.
[[nodiscard]] std::vector<std::string> definitions_along(const git::Repository& repository,
                                                         const engine::Range& range,
                                                         const std::vector<std::string>& contents,
                                                         const binary::Lines& lines, bisect::NodeId at);

}  // namespace culprit::investigate
