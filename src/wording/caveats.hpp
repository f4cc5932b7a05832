#pragma once

#include <string>
#include <vector>

#include "model/caveat.hpp"

namespace culprit {

[[nodiscard]] std::string sentence_of(const Caveat& caveat);
[[nodiscard]] std::vector<std::string> sentences_of(const Caveats& caveats);

}  // namespace culprit
