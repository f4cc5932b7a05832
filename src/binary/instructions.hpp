// The few things that a fingerprint must know of a kernel's instructions. Private to this layer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace culprit::binary {

// From here on an instruction has 16 bytes. Older code can only be counted.
constexpr int first_wide_architecture = 70;

[[nodiscard]] long count_instructions(std::string_view code, int architecture);

// An assert hands its line to __assertfail.
void blank_assert_lines(std::string& code);

// Bank 4 of constant memory holds the addresses of the module's globals and texts, in slots that move
// whenever any kernel gains one. Blanks the slots that the code names, and returns them.
std::vector<std::uint64_t> take_address_slots(std::string& code);

struct Extent {
  std::uint64_t start = 0;
  std::uint64_t size = 0;

  [[nodiscard]] bool overlaps(const Extent& other) const {
    return start - other.start < other.size || other.start - start < size;
  }
};

// Where the code reads bank 3, which holds the __constant__ variables. A place that it computes is unknown.
[[nodiscard]] std::vector<std::optional<Extent>> constants_read_by(std::string_view code);

}  // namespace culprit::binary
