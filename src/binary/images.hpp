// Finds the ELF images within a file, however they are packed.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace culprit::binary {

struct Image {
  enum class Kind { host, cubin, lone_ptx };  // the last is newer than any cubin beside it, and has no bytes

  Kind kind = Kind::host;
  std::string_view bytes;  // valid during the visit
  bool is_linked = false;  // it is, or lies in, a program or a shared library
};

// Reads programs, shared and static libraries, objects, cubins, fat binaries and wheels. A file of another
// kind, and a part that is damaged, has none.
void for_each_image(const std::filesystem::path& file, const std::function<void(const Image&)>& visit);

}  // namespace culprit::binary
