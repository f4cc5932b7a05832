#include "gpu/disassembler.hpp"

#include <cstring>

#include <elf.h>
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "gpu/kernel_name.hpp"
#include "process/process.hpp"

namespace culprit::gpu {
namespace {

namespace fs = std::filesystem;

template <class Header>
std::optional<Header> header_at(std::string_view file, std::size_t offset) {
  if (offset > file.size() || file.size() - offset < sizeof(Header)) return std::nullopt;
  Header header;
  std::memcpy(&header, file.data() + offset, sizeof(Header));
  return header;
}

// A framework's module holds thousands of kernels, and nvdisasm picks one only by its symbol's index.
// The section with a kernel's code keeps that index in the low bits of its sh_info.
std::optional<unsigned> symbol_index(std::string_view module, const std::string& symbol) {
  const auto file = header_at<Elf64_Ehdr>(module, 0);
  if (!file || !module.starts_with(ELFMAG)) return std::nullopt;
  const auto section = [&](std::size_t index) {
    return header_at<Elf64_Shdr>(module, file->e_shoff + index * sizeof(Elf64_Shdr)).value_or(Elf64_Shdr{});
  };
  const std::size_t names = section(file->e_shstrndx).sh_offset;
  const std::string wanted = ".text." + symbol + '\0';
  for (std::size_t index = 0; index < file->e_shnum; ++index) {
    const std::size_t name = std::min(names + section(index).sh_name, module.size());
    if (module.substr(name).starts_with(wanted)) return section(index).sh_info & 0xffffff;
  }
  return std::nullopt;
}

}  // namespace

std::optional<fs::path> find_disassembler() {
  auto environment = process::current_environment();
  std::string folders = environment["PATH"];
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (environment.contains(variable)) folders += ":" + environment[variable] + "/bin";
  }
  return process::find_program("nvdisasm", folders + ":/usr/local/cuda/bin:/opt/cuda/bin");
}

Code disassemble(const fs::path& disassembler, const fs::path& folder, const std::string& symbol,
                 const fs::path& sources) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() != ".cubin") continue;
    const auto index = symbol_index(read_file(entry.path()), symbol);
    if (!index) continue;
    const auto result =
        process::run({.arguments = {disassembler, "-c", "-gi", "-fun", std::to_string(*index), entry.path()},
                      .timeout = Seconds(120)});
    if (!result.ok()) throw Error(fmt::format("nvdisasm {}: {}", result.describe(), trim(result.err)));
    return parse_listing(result.out, sources);
  }
  throw Error(fmt::format("the tracer saved no module that holds {}", shorten(kernel_name(symbol), 60)));
}

}  // namespace culprit::gpu
