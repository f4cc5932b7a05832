// One ELF image, through libelf: a program, a library, an object or a cubin. Private to this layer.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include <gelf.h>

namespace culprit::binary {

// The value at an offset, or zero past the end.
template <typename Value>
[[nodiscard]] Value value_at(std::string_view bytes, std::size_t offset) {
  Value value{};
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof value)
    std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

// The part of it that lies within `bytes`.
[[nodiscard]] inline std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size) {
  return bytes.substr(std::min(offset, bytes.size()), size);
}

using ElfHandle = std::unique_ptr<Elf, std::integral_constant<int (*)(Elf*), elf_end>>;

// Null unless libelf can read it. `bytes` must outlive the handle.
[[nodiscard]] ElfHandle open_elf(std::string_view bytes);

// What is damaged or missing reads as empty. Its views point into the bytes, which must outlive it.
class ElfImage {
 public:
  struct Section {
    std::string_view name;
    std::string_view bytes;
    GElf_Shdr header{};
  };

  struct Symbol : GElf_Sym {
    std::string_view name;
    std::size_t section = 0;  // 0 if it is defined elsewhere

    [[nodiscard]] bool is_function() const { return GELF_ST_TYPE(st_info) == STT_FUNC && section != 0; }
  };

  struct Relocation {
    std::uint64_t offset = 0;
    std::size_t symbol = 0;
    std::int64_t addend = 0;
  };

  explicit ElfImage(std::string_view bytes);

  [[nodiscard]] const GElf_Ehdr& header() const { return header_; }
  [[nodiscard]] bool is_cubin() const { return header_.e_machine == EM_CUDA; }
  [[nodiscard]] const Section& section(std::size_t index) const {
    return sections_[index < sections_.size() ? index : 0];
  }
  [[nodiscard]] const Section& section(std::string_view name) const { return section(index_of(name)); }
  [[nodiscard]] std::size_t index_of(std::string_view name) const;

  // Those of the full table, or of the dynamic one where that was stripped.
  [[nodiscard]] std::vector<Symbol> symbols() const;

  // Those that apply to a section.
  [[nodiscard]] std::vector<Relocation> relocations_of(std::size_t index) const;

 private:
  ElfHandle elf_;
  GElf_Ehdr header_{};
  std::vector<Section> sections_{1};
  std::map<std::string_view, std::size_t> by_name_;
  std::multimap<std::size_t, std::size_t> relocation_sections_;  // by the section that they apply to
};

}  // namespace culprit::binary
