#pragma once

#include <iterator>

namespace culprit {

void append(auto& list, auto more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace culprit
