#include "binary/functions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "binary/elf_image.hpp"
#include "binary/names.hpp"

namespace culprit::binary {
namespace {

// The figures for cubins come from comparing them with what cuobjdump and nvdisasm print.
constexpr unsigned char entry_point = 0x10;  // in st_other
constexpr std::uint8_t frame_size = 0x11, stack_size = 0x12, register_count = 0x2f;
constexpr int first_wide_architecture = 70;  // from here on, an instruction has 16 bytes
constexpr std::size_t instruction_bytes = 16;

int architecture_in(const ElfImage& image) {
  constexpr int first_shifted_abi = 8;
  const auto& header = image.header();
  if (!image.is_cubin()) return 0;
  return static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= first_shifted_abi ? 8 : 0) &
                          0xff);
}

unsigned opcode_at(std::string_view code, std::size_t offset) {
  return value_at<std::uint16_t>(code, offset) & 0xfffU;
}

long count_instructions(std::string_view code, int architecture) {
  constexpr unsigned nop = 0x918;
  // Before that, a word of control bits leads each three instructions of eight bytes.
  if (architecture < first_wide_architecture) return std::ssize(code) / 32 * 3;
  long count = 0;
  for (std::size_t offset = 0; offset < code.size(); offset += instruction_bytes)
    count += opcode_at(code, offset) != nop;
  return count;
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

// An assert hands its line to __assertfail in R8, just before an absolute call.
void blank_assert_lines(std::string& code) {
  for (std::size_t at = 0; at + instruction_bytes <= code.size(); at += instruction_bytes) {
    if (opcode_at(code, at) == 0x343 || opcode_at(code, at) == 0x943) take_constant_in(8, code, at);
  }
}

// Bank 4 of constant memory holds the addresses of the module's globals and texts, in slots that move
// whenever any kernel gains one. Blanks the slots that the code names, and returns them.
std::vector<std::uint64_t> take_address_slots(std::string& code) {
  constexpr unsigned bank_shift = 54, offset_shift = 38, load_constant = 0xb82, no_register = 0xff;
  constexpr std::uint64_t offset_mask = 0xffff;
  constexpr std::size_t index_register = 3;
  std::vector<std::uint64_t> slots;
  for (std::size_t at = 0; at + instruction_bytes <= code.size(); at += instruction_bytes) {
    auto word = value_at<std::uint64_t>(code, at);
    const unsigned form = opcode_at(code, at) >> 9U;  // of its operands: 3 and 5 have one in constant memory
    if ((form != 3 && form != 5) || (word >> bank_shift & 0x1fU) != 4) continue;
    const auto index = static_cast<unsigned char>(code[at + index_register]);
    const bool is_indexed = opcode_at(code, at) == load_constant && index != no_register;
    slots.push_back(is_indexed ? take_constant_in(index, code, at)
                               : word >> offset_shift & offset_mask & ~3U);
    word &= ~(offset_mask << offset_shift);
    std::memcpy(&code[at], &word, sizeof word);
  }
  return slots;
}

// By symbol and attribute. A record has a format, an attribute and two bytes, which may be the size of more.
std::map<std::pair<std::size_t, std::uint8_t>, long> attributes_in(std::string_view records) {
  constexpr char sized = 4;
  std::map<std::pair<std::size_t, std::uint8_t>, long> attributes;
  while (records.size() >= 4) {
    const auto body = records[0] == sized ? slice(records, 4, value_at<std::uint16_t>(records, 2)) : "";
    attributes[{value_at<std::uint32_t>(body, 0), records[1]}] = value_at<std::int32_t>(body, 4);
    records.remove_prefix(4 + body.size());
  }
  return attributes;
}

class Fingerprints {
 public:
  explicit Fingerprints(std::string_view bytes)
      : image_(bytes),
        symbols_(image_.symbols()),
        attributes_(attributes_in(image_.section(".nv.info").bytes)) {
    has_asserts_ = architecture_ >= first_wide_architecture &&
                   std::ranges::count(symbols_, "__assertfail", &ElfImage::Symbol::name) > 0;
    for (const auto& [slot, symbol, addend] : image_.relocations_of(image_.index_of(".nv.constant4"))) {
      if (symbol >= symbols_.size() || architecture_ < first_wide_architecture) continue;
      const auto name = symbols_[symbol].name;
      // The compiler numbers its own texts through the module.
      slots_[slot] =
          name.starts_with("$str") || name.starts_with("__unnamed_") ? "" : versionless(demangle(name));
    }
  }

  [[nodiscard]] std::vector<Function> all() {
    std::vector<Function> functions;
    for (std::size_t index = 0; index < symbols_.size(); ++index) {
      const auto& symbol = symbols_[index];
      if (!symbol.is_function() || (image_.is_cubin() && (symbol.st_other & entry_point) == 0)) continue;
      auto code = image_.is_cubin() ? resources_of(index)
                                    : KernelCode{.instructions = static_cast<long>(symbol.st_size)};
      constexpr std::size_t digits = 16;
      code.fingerprint = hash_of({hash_with_callees(symbol.section),
                                  fmt::format("{} {} {} {}", architecture_, code.registers, code.local_bytes,
                                              code.shared_bytes)})
                             .substr(0, digits);
      functions.push_back({demangle(symbol.name), architecture_, std::move(code)});
    }
    return functions;
  }

 private:
  struct Part {
    std::string hash;
    std::vector<std::size_t> callees;  // sections
  };

  [[nodiscard]] KernelCode resources_of(std::size_t index) {
    // From sm_90 on, the linked section starts with a kibibyte that the system keeps for itself.
    constexpr long reserved = 1024, first_reserving_architecture = 90;
    const auto& symbol = symbols_[index];
    auto shared = static_cast<long>(image_.section(".nv.shared." + std::string(symbol.name)).header.sh_size);
    if (architecture_ >= first_reserving_architecture && image_.header().e_type != ET_REL &&
        shared >= reserved)
      shared -= reserved;
    return {.registers = attributes_[{index, register_count}],
            .local_bytes = std::max(attributes_[{index, frame_size}], attributes_[{index, stack_size}]),
            .shared_bytes = shared,
            .instructions = count_instructions(image_.section(symbol.section).bytes, architecture_)};
  }

  // Constants count by their values. Texts do not count, since they hold paths.
  [[nodiscard]] std::string describe_data(const ElfImage::Symbol& symbol) const {
    const auto& [name, bytes, header] = image_.section(symbol.section);
    if (symbol.section == 0) return versionless(demangle(symbol.name));
    if (!name.starts_with(".rodata") || (header.sh_flags & SHF_STRINGS) != 0) return {};
    return std::string(slice(bytes, symbol.st_value, std::max(symbol.st_size, header.sh_entsize)));
  }

  const Part& part_at(std::size_t index) {
    const auto [found, is_new] = parts_.try_emplace(index);
    if (!is_new) return found->second;
    const auto& section = image_.section(index);
    const std::string function(slice(section.name, std::string_view(".text.").size(), std::string::npos));
    std::vector pieces{std::string(section.bytes),
                       std::string(image_.section(".nv.constant2." + function).bytes)};
    if (has_asserts_) blank_assert_lines(pieces.front());
    if (!slots_.empty()) {
      for (const auto slot : take_address_slots(pieces.front())) pieces.push_back(slots_[slot]);
    }
    for (const auto& relocation : image_.relocations_of(index)) {
      if (relocation.symbol >= symbols_.size()) continue;
      const auto& target = symbols_[relocation.symbol];
      if ((image_.section(target.section).header.sh_flags & SHF_EXECINSTR) != 0) {
        found->second.callees.push_back(target.section);
      } else {
        pieces.push_back(describe_data(target));
      }
    }
    found->second.hash = hash_of(pieces);
    return found->second;
  }

  [[nodiscard]] std::string hash_with_callees(std::size_t section) {
    std::vector<std::string> hashes;
    std::set<std::size_t> seen{section};
    for (std::vector open{section}; !open.empty();) {
      const Part& part = part_at(open.back());
      open.pop_back();
      hashes.push_back(part.hash);
      std::ranges::copy_if(part.callees, std::back_inserter(open),
                           [&](auto one) { return seen.insert(one).second; });
    }
    return hash_of(hashes);
  }

  ElfImage image_;
  int architecture_ = architecture_in(image_);
  std::vector<ElfImage::Symbol> symbols_;
  std::map<std::pair<std::size_t, std::uint8_t>, long> attributes_;
  bool has_asserts_ = false;
  std::map<std::uint64_t, std::string> slots_;  // whose address each one holds
  std::map<std::size_t, Part> parts_;
};

}  // namespace

std::vector<Function> functions_in(std::string_view image) { return Fingerprints(image).all(); }

std::vector<Function> counterparts_of(const std::string& name, const std::vector<Function>& among) {
  using Key = std::string (*)(const std::string&);
  std::vector<Function> found;
  for (const Key key :
       std::initializer_list<Key>{[](const std::string& one) { return one; }, versionless,
                                  [](const std::string& one) { return family_of(short_name(one)); }}) {
    const auto wanted = key(name);
    std::ranges::copy_if(among, std::back_inserter(found),
                         [&](const Function& one) { return key(one.name) == wanted; });
    if (!found.empty()) break;
  }
  return found;
}

std::string joint_fingerprint(const std::vector<Function>& functions) {
  std::set<std::string> all;
  for (const auto& function : functions) all.insert(function.code.fingerprint);
  if (all.size() <= 1) return all.empty() ? "" : *all.begin();
  return hash_of({all.begin(), all.end()}).substr(0, all.begin()->size());
}

std::vector<Symbol> symbols_in(std::string_view image) {
  std::vector<Symbol> functions;
  const ElfImage elf(image);
  for (const auto& symbol : elf.symbols()) {
    if (symbol.is_function())
      functions.push_back({std::string(symbol.name), symbol.st_value, symbol.st_size});
  }
  std::ranges::stable_sort(functions, {}, &Symbol::address);
  return functions;
}

// The section with its code keeps that in the low bits of its sh_info.
std::optional<unsigned> symbol_index(std::string_view cubin, const std::string& symbol) {
  const ElfImage image(cubin);
  const auto section = image.index_of(".text." + symbol);
  return section == 0 ? std::nullopt : std::optional(image.section(section).header.sh_info & 0xffffffU);
}

int architecture_of(std::string_view image) { return architecture_in(ElfImage(image)); }

}  // namespace culprit::binary
