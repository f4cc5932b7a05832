#pragma once

#include <span>
#include <string_view>

namespace culprit {

// A file that culprit_embed() built into the program.
struct EmbeddedFile {
  std::string_view path;
  std::string_view content;
};

}  // namespace culprit
