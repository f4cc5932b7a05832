#pragma once

#include <algorithm>
#include <iterator>

namespace culprit {

void append(auto& list, auto more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

void append_new(auto& list, const auto& more) {
  for (const auto& item : more) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
  }
}

}  // namespace culprit
