#include "binary/instructions.hpp"

#include <array>
#include <set>

#include "binary/elf_image.hpp"

namespace culprit::binary {
namespace {

// The encodings come from comparing cubins with what nvdisasm prints.
constexpr std::size_t instruction_bytes = 16;

unsigned opcode_at(std::string_view code, std::size_t offset) {
  return value_at<std::uint16_t>(code, offset) & 0xfffU;
}

// Blanks the constant that a register was last given, shortly before an instruction, and returns it.
std::uint32_t take_constant_in(unsigned char target, std::string& code, std::size_t before) {
  constexpr std::size_t reach = 32 * instruction_bytes, destination = 2, constant = 4;
  static const std::set<unsigned> constant_moves{0x802, 0x424, 0x431, 0x435};
  for (auto move = before; move > 0 && before - move < reach;) {
    move -= instruction_bytes;
    if (code[move + destination] != static_cast<char>(target) ||
        !constant_moves.contains(opcode_at(code, move)))
      continue;
    const auto value = value_at<std::uint32_t>(code, move + constant);
    code.replace(move + constant, sizeof value, sizeof value, '\0');
    return value;
  }
  return 0;
}

struct ConstantRead {
  std::size_t at = 0;
  std::uint64_t offset = 0;
  std::uint64_t offset_bits = 0;       // in the instruction's first word
  std::optional<unsigned char> index;  // a register whose value is added
  bool is_uniform = false;             // that register is one of the warp's, and not of a thread's
  std::uint64_t size = 1;              // of a load, which may take several variables at once
};

std::vector<ConstantRead> reads_of_bank(unsigned bank, std::string_view code) {
  constexpr unsigned bank_shift = 54, load = 0xb82, uniform_load = 0xabb, newer_uniform_load = 0x7ac;
  constexpr unsigned plain_uniform_load = 0xab9;
  constexpr std::size_t index_register = 3, size_code = 9;
  constexpr std::array<std::uint64_t, 8> sizes{1, 1, 2, 2, 4, 8, 16, 32};
  constexpr unsigned char no_register = 0xff;
  constexpr std::uint64_t offset_mask = 0xffff;
  std::vector<ConstantRead> reads;
  for (std::size_t at = 0; at + instruction_bytes <= code.size(); at += instruction_bytes) {
    const auto word = value_at<std::uint64_t>(code, at);
    const unsigned opcode = opcode_at(code, at);
    const unsigned form = opcode >> 9U;  // of its operands: 3 and 5 have one in constant memory
    if ((form != 3 && form != 5) || (word >> bank_shift & 0x1fU) != bank) continue;
    const unsigned shift = opcode == newer_uniform_load ? 37 : 38;
    auto& read = reads.emplace_back(ConstantRead{at, word >> shift & offset_mask, offset_mask << shift});
    read.is_uniform = opcode == uniform_load || opcode == newer_uniform_load;
    const auto index = static_cast<unsigned char>(code[at + index_register]);
    if ((opcode == load || read.is_uniform) && index != no_register) read.index = index;
    if (opcode == load || opcode == plain_uniform_load || read.is_uniform)
      read.size = sizes.at(value_at<std::uint8_t>(code, at + size_code) >> 1U & 7U);
  }
  return reads;
}

}  // namespace

long count_instructions(std::string_view code, int architecture) {
  constexpr unsigned nop = 0x918;
  // Before that, a word of control bits leads each three instructions of eight bytes.
  if (architecture < first_wide_architecture) return std::ssize(code) / 32 * 3;
  long count = 0;
  for (std::size_t offset = 0; offset < code.size(); offset += instruction_bytes)
    count += opcode_at(code, offset) != nop;
  return count;
}

// The line is in R8, just before an absolute call.
void blank_assert_lines(std::string& code) {
  for (std::size_t at = 0; at + instruction_bytes <= code.size(); at += instruction_bytes) {
    if (opcode_at(code, at) == 0x343 || opcode_at(code, at) == 0x943) take_constant_in(8, code, at);
  }
}

std::vector<std::uint64_t> take_address_slots(std::string& code) {
  std::vector<std::uint64_t> slots;
  for (const auto& read : reads_of_bank(4, code)) {
    slots.push_back(read.index && !read.is_uniform ? take_constant_in(*read.index, code, read.at)
                                                   : read.offset & ~3U);
    const auto word = value_at<std::uint64_t>(code, read.at) & ~read.offset_bits;
    std::memcpy(&code[read.at], &word, sizeof word);
  }
  return slots;
}

std::vector<std::optional<Extent>> constants_read_by(std::string_view code) {
  std::vector<std::optional<Extent>> places;
  for (const auto& read : reads_of_bank(3, code))
    places.push_back(read.index ? std::nullopt : std::optional(Extent{read.offset, read.size}));
  return places;
}

}  // namespace culprit::binary
