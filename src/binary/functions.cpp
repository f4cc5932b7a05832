#include "binary/functions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "binary/elf_image.hpp"
#include "binary/instructions.hpp"
#include "binary/names.hpp"

namespace culprit::binary {
namespace {

// The figures for cubins come from comparing them with what cuobjdump and nvdisasm print.
constexpr unsigned char entry_point = 0x10;  // in st_other
constexpr std::uint8_t frame_size = 0x11, stack_size = 0x12, register_count = 0x2f;

int architecture_in(const ElfImage& image) {
  constexpr int first_shifted_abi = 8;
  const auto& header = image.header();
  if (!image.is_cubin()) return 0;
  return static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= first_shifted_abi ? 8 : 0) &
                          0xff);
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

// Eight bytes or fewer may well be a number.
bool is_text(std::string_view bytes) {
  const auto is_of_a_text = [](unsigned char byte) { return byte >= ' ' || byte == '\n' || byte == '\t'; };
  return bytes.size() > sizeof(double) && bytes.back() == '\0' &&
         std::all_of(bytes.begin(), bytes.end() - 1, is_of_a_text) && is_utf8(bytes);
}

// nvcc numbers these through the module. With -rdc it puts a prefix before their names.
bool is_compilers_text(const ElfImage::Symbol& symbol) {
  return symbol.name.find("$str") != std::string::npos || symbol.name.find("__unnamed_") != std::string::npos;
}

// Visits `start` and all that it leads to, each once. `visit` returns those that one leads to directly.
void walk_from(std::size_t start, const auto& visit) {
  std::set seen{start};
  for (std::vector open{start}; !open.empty();) {
    const auto next = visit(open.back());
    open.pop_back();
    std::ranges::copy_if(next, std::back_inserter(open), [&](auto one) { return seen.insert(one).second; });
  }
}

class Fingerprints {
 public:
  explicit Fingerprints(std::string_view bytes)
      : image_(bytes),
        symbols_(image_.symbols()),
        attributes_(attributes_in(image_.section(".nv.info").bytes)) {
    if (architecture_ < first_wide_architecture) return;
    has_asserts_ = std::ranges::count(symbols_, "__assertfail", &ElfImage::Symbol::name) > 0;
    for (const auto& [slot, symbol] : pointers_in(image_.index_of(".nv.constant4"))) {
      const auto& variable = symbols_[symbol];
      slots_[slot] =
          is_compilers_text(variable) ? "" : versionless(demangle(variable.name)) + initial_value_of(symbol);
    }
    // Until the link, relocations name these variables.
    const auto bank = image_.header().e_type == ET_REL ? 0 : image_.index_of(".nv.constant3");
    for (std::size_t index = 0; index < symbols_.size(); ++index) {
      const auto& symbol = symbols_[index];
      if (bank == 0 || symbol.section != bank) continue;
      if (const auto value = initial_value_of(index); !value.empty())
        constants_.push_back(
            {{symbol.st_value, symbol.st_size}, hash_of({std::to_string(symbol.st_value), value})});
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

  struct Constant {
    Extent extent;
    std::string hash;  // of its place too, so that two cannot swap their values unseen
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

  // Where a variable lies in its section. Code has no such place, and nor has a text of the compiler's.
  [[nodiscard]] std::optional<Extent> extent_of(const ElfImage::Symbol& symbol) const {
    const auto& [name, bytes, header] = image_.section(symbol.section);
    if ((header.sh_flags & (SHF_STRINGS | SHF_EXECINSTR)) != 0 || is_compilers_text(symbol)) return {};
    // A static variable is named by its section, which -fdata-sections makes its own.
    const bool fills_its_section = GELF_ST_TYPE(symbol.st_info) == STT_SECTION && header.sh_entsize == 0 &&
                                   (name.starts_with(".rodata.") || name.starts_with(".data."));
    return fills_its_section ? Extent{0, bytes.size()}
                             : Extent{symbol.st_value, std::max(symbol.st_size, header.sh_entsize)};
  }

  // What a variable, and those that it points to, hold when the program starts. Zeros do not count, nor do
  // texts, since they hold paths.
  [[nodiscard]] std::string initial_value_of(std::size_t index) {
    std::vector<std::string> pieces;
    walk_from(index, [&](std::size_t one) {
      std::vector<std::size_t> targets;
      const auto& symbol = symbols_[one];
      const auto extent = extent_of(symbol);
      if (!extent) return targets;
      const auto value = slice(image_.section(symbol.section).bytes, extent->start, extent->size);
      if (!is_text(value) && value.find_first_not_of('\0') != std::string::npos) pieces.emplace_back(value);
      const auto& pointers = pointers_in(symbol.section);
      for (auto pointer = pointers.lower_bound(extent->start);
           pointer != pointers.end() && pointer->first - extent->start < extent->size; ++pointer)
        targets.push_back(pointer->second);
      return targets;
    });
    return pieces.empty() ? "" : hash_of(pieces);
  }

  // By offset, the symbol whose address a section holds there.
  const std::map<std::uint64_t, std::size_t>& pointers_in(std::size_t section) {
    const auto [found, is_new] = pointers_.try_emplace(section);
    if (!is_new) return found->second;
    for (const auto& [offset, symbol, addend] : image_.relocations_of(section)) {
      if (symbol < symbols_.size()) found->second[offset] = symbol;
    }
    return found->second;
  }

  // Code that computes where it reads may read any of the __constant__ variables, and so may that of -G.
  [[nodiscard]] std::set<std::string> constants_for(std::string_view code) const {
    std::set<std::string> values;
    if (constants_.empty()) return values;
    auto places = constants_read_by(code);
    if (image_.index_of(".nv_debug_info_reg_sass") != 0) places = {std::nullopt};
    for (const auto& place : places) {
      for (const auto& [extent, hash] : constants_) {
        if (!place || place->overlaps(extent)) values.insert(hash);
      }
    }
    return values;
  }

  const Part& part_at(std::size_t index) {
    const auto [found, is_new] = parts_.try_emplace(index);
    if (!is_new) return found->second;
    const auto& section = image_.section(index);
    const std::string function(slice(section.name, std::string_view(".text.").size(), std::string::npos));
    std::vector pieces{std::string(section.bytes),
                       std::string(image_.section(".nv.constant2." + function).bytes)};
    std::ranges::copy(constants_for(section.bytes), std::back_inserter(pieces));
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
        pieces.push_back(target.section == 0 ? versionless(demangle(target.name))
                                             : initial_value_of(relocation.symbol));
      }
    }
    found->second.hash = hash_of(pieces);
    return found->second;
  }

  [[nodiscard]] std::string hash_with_callees(std::size_t section) {
    std::vector<std::string> hashes;
    walk_from(section, [&](std::size_t one) {
      const Part& part = part_at(one);
      hashes.push_back(part.hash);
      return part.callees;
    });
    return hash_of(hashes);
  }

  ElfImage image_;
  int architecture_ = architecture_in(image_);
  std::vector<ElfImage::Symbol> symbols_;
  std::map<std::pair<std::size_t, std::uint8_t>, long> attributes_;
  bool has_asserts_ = false;
  std::map<std::uint64_t, std::string> slots_;  // the variable whose address each one holds
  std::vector<Constant> constants_;
  std::map<std::size_t, std::map<std::uint64_t, std::size_t>> pointers_;  // by section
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
