#include "binary/elf_image.hpp"

namespace culprit::binary {

ElfHandle open_elf(std::string_view bytes) {
  static const auto version = elf_version(EV_CURRENT);
  // It is only read.
  return ElfHandle(version == EV_NONE ? nullptr : elf_memory(const_cast<char*>(bytes.data()), bytes.size()));
}

ElfImage::ElfImage(std::string_view bytes) : elf_(open_elf(bytes)) {
  std::size_t names = 0;
  if (gelf_getehdr(elf_.get(), &header_) == nullptr || elf_getshdrstrndx(elf_.get(), &names) != 0) return;
  for (Elf_Scn* next = nullptr; (next = elf_nextscn(elf_.get(), next)) != nullptr;) {
    const auto index = sections_.size();
    auto& [name, content, header] = sections_.emplace_back();
    if (gelf_getshdr(next, &header) == nullptr) continue;
    if (const char* text = elf_strptr(elf_.get(), names, header.sh_name)) name = text;
    if (header.sh_type != SHT_NOBITS) content = slice(bytes, header.sh_offset, header.sh_size);
    by_name_.emplace(name, index);
    if (header.sh_type == SHT_RELA || header.sh_type == SHT_REL)
      relocation_sections_.emplace(header.sh_info, index);
  }
}

std::size_t ElfImage::index_of(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? 0 : found->second;
}

std::vector<ElfImage::Symbol> ElfImage::symbols() const {
  const auto table = index_of(".symtab") != 0 ? index_of(".symtab") : index_of(".dynsym");
  const auto data_of = [&](std::size_t index) {
    return index == 0 ? nullptr : elf_getdata(elf_getscn(elf_.get(), index), nullptr);
  };
  Elf_Data *const entries = data_of(table), *const large_indices = data_of(index_of(".symtab_shndx"));
  std::vector<Symbol> symbols;
  Symbol symbol;
  for (Elf32_Word large = 0; gelf_getsymshndx(entries, large_indices, static_cast<int>(symbols.size()),
                                              &symbol, &large) != nullptr;) {
    const char* name = elf_strptr(elf_.get(), section(table).header.sh_link, symbol.st_name);
    symbol.name = name != nullptr ? name : "";
    symbol.section = symbol.st_shndx == SHN_XINDEX     ? large
                     : symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx
                                                       : 0;
    symbols.push_back(symbol);
  }
  return symbols;
}

std::vector<ElfImage::Relocation> ElfImage::relocations_of(std::size_t index) const {
  std::vector<Relocation> relocations;
  for (auto [table, end] = relocation_sections_.equal_range(index); table != end; ++table) {
    Elf_Data* const entries = elf_getdata(elf_getscn(elf_.get(), table->second), nullptr);
    const bool has_addends = section(table->second).header.sh_type == SHT_RELA;
    GElf_Rela with{};
    GElf_Rel without{};
    for (int i = 0; has_addends && gelf_getrela(entries, i, &with) != nullptr; ++i)
      relocations.push_back({with.r_offset, GELF_R_SYM(with.r_info), with.r_addend});
    for (int i = 0; !has_addends && gelf_getrel(entries, i, &without) != nullptr; ++i)
      relocations.push_back({without.r_offset, GELF_R_SYM(without.r_info)});
  }
  return relocations;
}

}  // namespace culprit::binary
