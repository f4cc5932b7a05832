#include "binary/images.hpp"

#include <array>
#include <string>

#include <ar.h>
#include <fcntl.h>
#include <lz4.h>
#include <sys/mman.h>
#include <zip.h>
#include <zstd.h>

#include "base/descriptor.hpp"
#include "binary/elf_image.hpp"

namespace culprit::binary {
namespace {

using Visit = std::function<void(const Image&)>;

// No real cubin or extension module is larger, and a damaged size must not take all memory.
constexpr std::size_t largest_unpacked = std::size_t{2'000} << 20;

// NVIDIA does not publish the layout of a fat binary. This one holds for what nvcc 12 and 13 write: a header,
// and then entries that each have a header and a payload.
constexpr std::string_view fatbin_magic = "\x50\xed\x55\xba";

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t entries_size;
};

struct FatbinEntry {
  static constexpr std::uint16_t cubin = 2;  // the other kinds are PTX and code for LTO
  static constexpr std::uint64_t lz4 = 0x2000, zstd = 0x8000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t payload_size;
  std::uint32_t packed_size;
  std::array<std::uint32_t, 2> unread;
  std::uint32_t architecture;
  std::array<std::uint32_t, 2> name;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t unpacked_size;
};

void visit_cubin(const FatbinEntry& entry, std::string_view payload, bool is_linked, const Visit& visit) {
  if ((entry.flags & (FatbinEntry::lz4 | FatbinEntry::zstd)) == 0)
    return visit({Image::Kind::cubin, payload, is_linked});
  if (entry.unpacked_size > largest_unpacked) return;
  const auto packed = payload.substr(0, entry.packed_size);
  std::string cubin(entry.unpacked_size, '\0');
  const std::size_t size =
      (entry.flags & FatbinEntry::zstd) != 0
          ? ZSTD_decompress(cubin.data(), cubin.size(), packed.data(), packed.size())
          : LZ4_decompress_safe(packed.data(), cubin.data(), static_cast<int>(packed.size()),
                                static_cast<int>(cubin.size()));
  if (size == cubin.size()) visit({Image::Kind::cubin, cubin, is_linked});
}

// The linker puts one fat binary after another, with padding between them.
void visit_fatbins(std::string_view bytes, bool is_linked, const Visit& visit) {
  for (std::size_t start = 0; (start = bytes.find(fatbin_magic)) != std::string_view::npos;) {
    const auto header = value_at<FatbinHeader>(bytes, start);
    const auto first_entry = start + std::max<std::size_t>(header.header_size, sizeof header);
    auto entries = slice(bytes, first_entry, header.entries_size);
    bytes = slice(bytes, first_entry + entries.size(), bytes.size());
    std::uint32_t newest_cubin = 0, newest_other = 0;
    while (entries.size() >= sizeof(FatbinEntry)) {
      const auto entry = value_at<FatbinEntry>(entries, 0);
      if (entry.header_size < sizeof entry) break;
      const auto payload = slice(entries, entry.header_size, entry.payload_size);
      entries = slice(entries, entry.header_size + payload.size(), entries.size());
      auto& newest = entry.kind == FatbinEntry::cubin ? newest_cubin : newest_other;
      newest = std::max(newest, entry.architecture);
      if (entry.kind == FatbinEntry::cubin) visit_cubin(entry, payload, is_linked, visit);
    }
    if (newest_other > newest_cubin) visit({Image::Kind::lone_ptx});
  }
}

void visit_elf(std::string_view bytes, const Visit& visit) {
  const ElfImage image(bytes);
  const bool is_linked = image.header().e_type != ET_REL;
  visit({image.is_cubin() ? Image::Kind::cubin : Image::Kind::host, bytes, is_linked});
  visit_fatbins(image.section(".nv_fatbin").bytes, is_linked, visit);
  // Relocatable device code. What is linked may still carry it, beside the code that was made of it.
  visit_fatbins(image.section("__nv_relfatbin").bytes, false, visit);
}

void visit_archive(std::string_view bytes, const Visit& visit) {
  const auto archive = open_elf(bytes);
  for (Elf_Cmd command = ELF_C_READ_MMAP; archive && command != ELF_C_NULL;) {
    const ElfHandle member(elf_begin(-1, command, archive.get()));
    if (!member) return;
    std::size_t size = 0;
    // A member is aligned to two bytes only.
    if (const char* start = elf_kind(member.get()) == ELF_K_ELF ? elf_rawfile(member.get(), &size) : nullptr)
      visit_elf(std::string(start, size), visit);
    command = elf_next(member.get());
  }
}

void visit_bytes(std::string_view bytes, const Visit& visit) {
  if (bytes.starts_with(ELFMAG)) visit_elf(bytes, visit);
  if (bytes.starts_with(ARMAG)) visit_archive(bytes, visit);
  if (bytes.starts_with(fatbin_magic)) visit_fatbins(bytes, true, visit);
}

void visit_wheel(const std::filesystem::path& file, const Visit& visit) {
  const std::unique_ptr<zip_t, decltype(&zip_discard)> wheel(zip_open(file.c_str(), ZIP_RDONLY, nullptr),
                                                             zip_discard);
  zip_stat_t status;
  for (zip_uint64_t i = 0; wheel && zip_stat_index(wheel.get(), i, 0, &status) == 0; ++i) {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(zip_fopen_index(wheel.get(), i, 0),
                                                                    zip_fclose);
    if (!member || status.size > largest_unpacked) continue;
    std::string bytes(status.size, '\0');
    if (zip_fread(member.get(), bytes.data(), bytes.size()) == std::ssize(bytes)) visit_bytes(bytes, visit);
  }
}

}  // namespace

void for_each_image(const std::filesystem::path& file, const Visit& visit) {
  std::error_code unreadable;
  const auto size = std::filesystem::file_size(file, unreadable);
  if (unreadable) return;
  if (file.extension() == ".whl") return visit_wheel(file, visit);
  const Descriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  void* const start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, opened.get(), 0);
  if (start == MAP_FAILED) return;
  const std::shared_ptr<void> mapping(start, [size](void* mapped) { ::munmap(mapped, size); });
  visit_bytes({static_cast<const char*>(start), size}, visit);
}

}  // namespace culprit::binary
