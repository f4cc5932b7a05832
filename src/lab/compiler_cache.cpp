#include "lab/compiler_cache.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace culprit::lab {

namespace fs = std::filesystem;

namespace {

constexpr auto statistics_log = "ccache.log";

fs::path find_ccache() {
  const auto program = process::find_program("ccache");
  if (!program) throw Error("build.compiler_cache needs ccache", "install it, or set compiler_cache: false");
  return *program;
}

// Kept builds remember the launcher's path, so they get a copy that no upgrade moves and every node sees.
fs::path copy_launcher(const fs::path& folder) {
  const auto original = process::find_companion("culprit-compile");
  if (!original) {
    throw Error(
        "build.compiler_cache needs culprit-compile, which is not beside the program or in ../lib/culprit",
        "install all of Culprit, or set compiler_cache: false");
  }
  const auto program = read_file(*original);
  auto copy = folder / hash_of({program}).substr(0, 8) / original->filename();
  if (!fs::exists(copy)) write_file(copy, program);
  fs::permissions(copy, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
  return copy;
}

}  // namespace

CompilerCache::CompilerCache(fs::path folder, bool side_by_side)
    : folder_(std::move(folder)), ccache_(find_ccache()), launcher_(copy_launcher(folder_)) {
  if (!side_by_side) return;
  turns_ = folder_ / "turns";
  make_folders(turns_);
  std::error_code vanished;
  // The launcher makes these again as it needs them.
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(30);
  for (const auto& file : fs::directory_iterator(turns_)) {
    if (file.last_write_time(vanished) < long_ago) fs::remove(file, vanished);
  }
}

CompilerCache::Use CompilerCache::use_by(const fs::path& build_folder) {
  if (!fs::exists(build_folder / statistics_log)) return {};
  Use use{.attached = true};
  const auto log = read_file(build_folder / statistics_log);
  for (const auto line : split_lines(log)) {
    if (line == "direct_cache_hit" || line == "preprocessed_cache_hit") ++use.hits;
    if (line == "cache_miss" || line == "recache") ++use.compiles;
  }
  return use;
}

void CompilerCache::attach(process::Environment& environment, const Client& client) const {
  const auto& [build_folder, recipe, has_cmake_files, takes_objects] = client;
  const auto path = environment["PATH"];
  const auto links = build_folder / "compilers";
  remove_folder(links);
  make_folders(links);
  for (const auto* name : {"cc", "c++", "gcc", "g++", "clang", "clang++", "nvcc"}) {
    if (process::find_program(name, path)) fs::create_symlink(launcher_, links / name);
  }
  // Some builds find the toolkit by where nvcc is.
  // CMake has its launcher, so it can be given the real one. A Makefile given that would bypass the cache.
  if (const auto nvcc = process::find_program("nvcc", path)) {
    environment.try_emplace("CUDA_HOME", fs::canonical(*nvcc).parent_path().parent_path());
    if (has_cmake_files) environment.try_emplace("CUDACXX", *nvcc);
  }
  for (const std::string language : {"C", "CXX", "CUDA"})
    environment["CMAKE_" + language + "_COMPILER_LAUNCHER"] = launcher_;
  environment["PATH"] = links.string() + ":" + path;
  environment["CULPRIT_COMPILER_PATH"] = path;
  environment["CULPRIT_CCACHE"] = ccache_;
  environment["CULPRIT_TURNS"] = takes_objects ? turns_ : "";
  if (!takes_objects) environment["CCACHE_RECACHE"] = "1";
  environment["CCACHE_STATSLOG"] = build_folder / statistics_log;
  write_file(build_folder / statistics_log, "");
  environment["CCACHE_DIR"] = folder_ / "objects";
  environment["CCACHE_BASEDIR"] = build_folder;
  environment["CCACHE_NOHASHDIR"] = "1";
  environment["CCACHE_DEPEND"] = "1";
  environment["CCACHE_NAMESPACE"] = recipe;
}

}  // namespace culprit::lab
