#include "lab/shared_copies.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

#include <re2/re2.h>

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

enum class Likeness { none, doubtful, certain };

// How much of its own build a run used. Each level leaves more room for an outside file to be a mere harness.
enum class OwnUse { nothing, files, program, library };

bool have_same_bytes(const fs::path& one, const fs::path& other) {
  std::error_code error;
  const auto size = fs::file_size(one, error);
  if (size == 0 || size != fs::file_size(other, error) || error) return false;
  std::ifstream first(one), second(other);
  using Bytes = std::istreambuf_iterator<char>;
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

std::vector<fs::path> files_named(const std::multimap<std::string, fs::path>& files,
                                  const std::string& name) {
  std::vector<fs::path> found;
  for (auto [at, end] = files.equal_range(name); at != end; ++at) found.push_back(at->second);
  return found;
}

// A twin is a file of the build for which an outside file may stand.
class CopyJudge {
 public:
  CopyJudge(const BuildFiles& build, const Usage& usage)
      : build_(build), usage_(usage), own_(usage.is_complete ? OwnUse::nothing : OwnUse::files) {
    for (const auto& file : usage.files) {
      if (!build.owns(file)) continue;
      own_ = std::max(own_, use_of(file));
      own_names_.insert(file.filename());
      own_libraries_.insert(library_name(file));
    }
  }

  [[nodiscard]] bool is_library(const fs::path& file) const {
    return build_.libraries.contains(library_name(file));
  }

  [[nodiscard]] Likeness judge(const fs::path& file) const {
    if (build_.owns(file) || !is_file(file)) return Likeness::none;
    if (is_library(file)) return own_libraries_.contains(library_name(file)) ? Likeness::none : library(file);
    if (is_held(file)) return Likeness::none;
    if (usage_.writer_of(file) != Writer::no_build) return installed(file);
    if (own_names_.contains(file.filename())) return Likeness::none;
    if (lies_in(file, usage_.clone)) return of_the_clone(file);
    return is_program(file) ? program(file) : Likeness::none;
  }

 private:
  [[nodiscard]] OwnUse use_of(const fs::path& file) const {
    if (is_library(file)) return OwnUse::library;
    return own_ < OwnUse::program && is_compiled(file) ? OwnUse::program : OwnUse::files;
  }

  [[nodiscard]] Likeness certain_up_to(OwnUse most) const {
    return own_ <= most ? Likeness::certain : Likeness::doubtful;
  }

  [[nodiscard]] Likeness harness() const {
    return own_ >= OwnUse::program ? Likeness::none : certain_up_to(OwnUse::nothing);
  }

  [[nodiscard]] bool is_held(const fs::path& file) const {
    return std::ranges::any_of(usage_.held, [&](const fs::path& folder) { return lies_in(file, folder); });
  }

  [[nodiscard]] bool is_vendored(const fs::path& twin) const {
    static const RE2 folder(
        R"((?i)/(third.?party|3rd.?party|vendor(ed)?|extern(als?)?|_?deps|subprojects)/)");
    return RE2::PartialMatch(twin.native().substr(build_.root.native().size()), folder);
  }

  [[nodiscard]] bool has_same_bytes_in_build(const fs::path& file) const {
    return std::ranges::any_of(build_.by_name,
                               [&](const auto& own) { return have_same_bytes(file, own.second); });
  }

  [[nodiscard]] Likeness library(const fs::path& file) const {
    const auto twins = files_named(build_.libraries, library_name(file));
    const bool vendored = std::ranges::all_of(twins, [&](const fs::path& twin) { return is_vendored(twin); });
    if (vendored && own_ >= OwnUse::program) return Likeness::none;
    if (is_held(file)) return harness();
    if (usage_.writer_of(file) != Writer::no_build) return Likeness::certain;
    // A harness may be a copy of one of the project's scripts.
    if (usage_.scripts.contains(file)) return harness();
    // A build may copy a library that it depends on. A package's first file says nothing of its others.
    if (is_compiled(file) && has_same_bytes_in_build(file)) return Likeness::none;
    if (vendored || usage_.beside_script.contains(file)) return certain_up_to(OwnUse::nothing);
    if (file.extension() == ".py") return certain_up_to(OwnUse::files);
    return certain_up_to(is_of_the_system(file) ? OwnUse::nothing : OwnUse::program);
  }

  // A build may also install a tool, or fetch data.
  [[nodiscard]] Likeness installed(const fs::path& file) const {
    if (own_ != OwnUse::nothing && !is_program(file) && !is_compiled(file)) return Likeness::none;
    if (has_same_bytes_in_build(file)) return own_ <= OwnUse::files ? Likeness::certain : Likeness::none;
    if (build_.by_name.contains(file.filename())) return certain_up_to(OwnUse::program);
    return usage_.writer_of(file) == Writer::every_build ? certain_up_to(OwnUse::files) : Likeness::doubtful;
  }

  [[nodiscard]] Likeness of_the_clone(const fs::path& file) const {
    const auto twin = build_.checkout / file.lexically_relative(usage_.clone);
    if (is_compiled(file)) return is_file(twin) ? certain_up_to(OwnUse::files) : program(file);
    if (own_ == OwnUse::nothing && is_file(twin)) return Likeness::certain;
    if (own_ >= OwnUse::program || !is_program(file)) return Likeness::none;
    const bool may_be_the_subject = is_file(twin) ? !have_same_bytes(file, twin) : own_ == OwnUse::nothing;
    return may_be_the_subject ? Likeness::doubtful : Likeness::none;
  }

  [[nodiscard]] Likeness program(const fs::path& file) const {
    auto twins = files_named(build_.by_name, file.filename());
    std::erase_if(twins, [&](const fs::path& twin) { return is_vendored(twin); });
    const bool is_built = std::ranges::any_of(twins, is_compiled) && is_compiled(file);
    if (is_of_the_system(file))
      return is_built && own_ < OwnUse::program ? certain_up_to(OwnUse::nothing) : Likeness::none;
    if (is_built) return certain_up_to(OwnUse::files);
    if (own_ != OwnUse::nothing || file.filename() == "__init__.py") return Likeness::none;
    if (!twins.empty() || has_same_bytes_in_build(file)) return Likeness::certain;
    return is_compiled(file) && lies_in(file, usage_.clone) ? Likeness::doubtful : Likeness::none;
  }

  const BuildFiles& build_;
  const Usage& usage_;
  OwnUse own_;
  std::set<std::string> own_names_;
  std::set<std::string> own_libraries_;
};

}  // namespace

std::vector<SharedCopy> shared_copies(const BuildFiles& build, const Usage& usage) {
  const CopyJudge judge(build, usage);
  std::vector<SharedCopy> copies;
  for (const auto& file : usage.files) {
    if (const auto likeness = judge.judge(file); likeness != Likeness::none)
      copies.push_back({file, likeness == Likeness::certain, judge.is_library(file)});
  }
  std::ranges::stable_partition(copies, &SharedCopy::is_library);
  return copies;
}

}  // namespace culprit::lab
