#include "binary/line_table.hpp"

#include <algorithm>

#include <elfutils/libdw.h>

#include "binary/elf_image.hpp"
#include "binary/names.hpp"

namespace culprit::binary {
namespace {

// In an object or a cubin every function starts at 0, so each section is given addresses of its own.
std::uint64_t address_of(const ElfImage& image, const ElfImage::Symbol& symbol) {
  const bool has_addresses = !image.is_cubin() && image.header().e_type != ET_REL;
  return symbol.st_value + (has_addresses ? 0 : std::uint64_t{symbol.section} << 32U);
}

// libdw relocates no cubin.
std::string with_line_table_relocated(std::string_view bytes, const ElfImage& image,
                                      const std::vector<ElfImage::Symbol>& symbols) {
  std::string copy(bytes);
  const auto& table = image.section(".debug_line");
  for (const auto& [offset, index, addend] : image.relocations_of(image.index_of(".debug_line"))) {
    if (index >= symbols.size() ||
        slice(table.bytes, offset, sizeof(std::uint64_t)).size() < sizeof(std::uint64_t))
      continue;
    const auto& symbol = symbols[index];
    const bool is_code = (image.section(symbol.section).header.sh_flags & SHF_EXECINSTR) != 0;
    const std::uint64_t value = (is_code ? address_of(image, symbol) : symbol.st_value) + addend;
    std::memcpy(&copy[table.header.sh_offset + offset], &value,
                is_code ? sizeof value : sizeof(std::uint32_t));
  }
  return copy;
}

void add_lines(Dwarf_Lines* rows, std::size_t count, const auto& is_wanted, Lines& lines) {
  for (std::size_t i = 0; i < count; ++i) {
    Dwarf_Line* const row = dwarf_onesrcline(rows, i);
    Dwarf_Addr address = 0;
    int number = 0;
    const char* file = dwarf_linesrc(row, nullptr, nullptr);
    if (file != nullptr && dwarf_lineaddr(row, &address) == 0 && dwarf_lineno(row, &number) == 0 &&
        is_wanted(address))
      lines[file].insert(number);
  }
}

}  // namespace

Lines lines_of(std::string_view bytes, const std::string& name) {
  const ElfImage image(bytes);
  if (image.index_of(".debug_line") == 0) return {};
  const auto symbols = image.symbols();
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  for (const auto& symbol : symbols) {
    if (symbol.is_function() && demangle(symbol.name) == name)
      ranges.emplace_back(address_of(image, symbol), symbol.st_size);
  }
  if (ranges.empty()) return {};
  const auto is_wanted = [&](std::uint64_t address) {
    return std::ranges::any_of(ranges,
                               [&](const auto& range) { return address - range.first < range.second; });
  };

  const auto relocated = with_line_table_relocated(bytes, image, symbols);
  const auto elf = open_elf(relocated);
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr),
                                                           dwarf_end);
  Lines lines;
  Dwarf_CU* unit = nullptr;
  Dwarf_Lines* rows = nullptr;
  std::size_t count = 0;
  for (Dwarf_Off offset = 0;
       dwarf && dwarf_next_lines(dwarf.get(), offset, &offset, &unit, nullptr, nullptr, &rows, &count) == 0;)
    add_lines(rows, count, is_wanted, lines);
  return lines;
}

std::string main_file_of(const Lines& lines) {
  const auto most = std::ranges::max_element(lines, {}, [](const auto& file) { return file.second.size(); });
  return most == lines.end() ? "" : most->first;
}

}  // namespace culprit::binary
