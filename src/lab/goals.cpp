#include "lab/goals.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "lab/build_files.hpp"
#include "lab/source_files.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

fs::path used_list(const HeldBuild& build, const std::string& workload) {
  return build.entry.folder / ("used-" + hash_of({workload}));
}

// The used files that the build made, marked. Nothing if a workload's are not known.
std::optional<std::set<std::string>> needed_in(const HeldBuild& build,
                                               const std::vector<std::string>& workloads,
                                               const std::vector<fs::path>& made) {
  std::set<std::string> needed;
  for (const auto& workload : workloads) {
    if (!is_file(used_list(build, workload))) return {};
    const auto text = read_file(used_list(build, workload));
    for (const auto file : split_lines(text)) {
      if (std::ranges::binary_search(made, fs::path(file))) needed.insert(marked(std::string(file), build));
    }
  }
  return needed;
}

// Where a call of make or ninja works, if it asks for the default goal and nothing else.
std::optional<fs::path> folder_of_default_goal(const Call& call) {
  static const RE2 takes_a_value(R"(-[Cflk])"),
      harmless(R"(-j\d*|--jobs(=\d+)?|-[sv]|--no-print-directory|\d+|\w+=.*)");
  fs::path folder = call.folder;
  const auto& words = call.arguments;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (RE2::FullMatch(words[i], takes_a_value) && i + 1 < words.size()) {
      if (words[i++] == "-C") folder /= words[i];
    } else if (words[i] != "all" && !RE2::FullMatch(words[i], harmless)) {
      return {};
    }
  }
  return (folder / "").lexically_normal().parent_path();
}

// CMake's Makefiles know a program or a library only by its target, in whose folder its objects lie.
std::string cmake_target_of(const std::string& file, const std::vector<Call>& calls) {
  static const RE2 object(R"(CMakeFiles/([^/]+)\.dir/)");
  std::string target;
  for (const auto& call : calls) {
    if (call.output() == file) RE2::PartialMatch(join(call.arguments, " "), object, &target);
  }
  return target;
}

bool is_hand_written(const fs::path& folder, const HeldBuild& build) {
  const fs::path real_folder = placed(folder, build.entry.folder);
  return !is_file(real_folder / ".ninja_log") && !is_file(real_folder / "CMakeCache.txt");
}

// Whether it rewrote a source, or made a file that no compiler does. A Makefile may do that by the order of
// its default goal's parts, which other goals would not follow.
bool does_more_than_compile(const HeldBuild& build, const std::vector<fs::path>& made,
                            const git::Repository& repository) {
  static const RE2 compilers_own(R"(\.(a|d|gch|fatbin|ptx))");
  std::error_code missing;
  const auto start = fs::last_write_time(build.patch_list()), end = fs::last_write_time(build.built_mark());
  const auto is_written = [&](const fs::path& file) {
    const auto time = fs::last_write_time(file, missing);
    return time > start && time <= end;
  };
  const auto is_other = [&](const fs::path& file) {
    return !is_compiled(file) && !RE2::FullMatch(file.extension().native(), compilers_own) &&
           fs::last_write_time(file, missing) <= end;
  };
  return std::ranges::any_of(made, is_other) ||
         std::ranges::any_of(repository.files(build.request.revision.commit), [&](const auto& path) {
           return is_file(build.checkout() / path) && is_written(build.checkout() / path);
         });
}

std::vector<std::string> goals_for(const std::set<std::string>& needed, const std::vector<Call>& calls,
                                   const fs::path& folder, const HeldBuild& build,
                                   const std::vector<fs::path>& made) {
  const auto real_folder = real_path(placed(folder, build.entry.folder));
  const bool is_ninjas = is_file(real_folder / ".ninja_log"),
             is_cmakes = is_file(real_folder / "CMakeCache.txt");
  std::vector<std::string> goals;
  // A hand-written Makefile may count on its order, and the linker would then take an installed library.
  for (const auto& file : made) {
    if (!is_ninjas && !is_cmakes && file.extension() == ".a" && lies_in(file, real_folder))
      goals.push_back(file.lexically_relative(real_folder));
  }
  const auto logged = is_ninjas ? read_file(real_folder / ".ninja_log") : "";
  for (const auto& file : needed) {
    const std::string path = fs::path(file).lexically_relative(folder);
    const auto goal = is_cmakes && !is_ninjas ? cmake_target_of(file, calls) : path;
    const bool is_known =
        is_ninjas ? logged.find("\t" + path + "\t") != std::string::npos : !path.starts_with("..");
    if (is_known && !goal.empty()) goals.push_back(goal);
  }
  return goals;
}

std::map<std::string, std::set<std::string>> options_in(const std::vector<Call>& calls) {
  std::map<std::string, std::set<std::string>> options;
  for (const auto& call : calls) {
    if (!call.is_of_a_compiler() || call.output().empty()) continue;
    auto& own = options[call.output()];
    std::ranges::copy_if(call.arguments, std::inserter(own, own.end()),
                         [](const auto& word) { return word.starts_with('-'); });
  }
  return options;
}

}  // namespace

void note_used_files(const HeldBuild& build, const std::string& workload, const std::set<fs::path>& files) {
  write_file(used_list(build, workload), join({files.begin(), files.end()}, "\n"));
}

std::optional<Goals> Goals::of(const std::vector<HeldBuild>& builds,
                               const std::vector<std::string>& workloads, const git::Repository& repository) {
  std::optional<Goals> agreed;
  for (const auto& build : builds) {
    const auto calls = calls_of(build);
    if (std::ranges::count(calls, false, &Call::is_of_a_compiler) != 1) return {};
    Goals own;
    own.call_ = *std::ranges::find(calls, false, &Call::is_of_a_compiler);
    const auto made = SourceFiles(repository, build).made();
    const auto folder = folder_of_default_goal(own.call_);
    const auto needed = needed_in(build, workloads, made);
    if (!folder || !needed) return {};
    own.options_ = options_in(calls);
    // A copy, say, may be the work of the build command after make, which then knows no such goal.
    const auto is_compilers = [&](const std::string& file) { return own.options_.contains(file); };
    if (is_hand_written(*folder, build) &&
        (!std::ranges::all_of(*needed, is_compilers) || does_more_than_compile(build, made, repository)))
      return {};
    own.needed_ = *needed;
    own.names_ = goals_for(*needed, calls, *folder, build, made);
    const auto is_spared = [&](const auto& one) {
      return !needed->contains(one.first) && !one.first.ends_with(".o");
    };
    if (own.names_.empty() || std::ranges::none_of(own.options_, is_spared)) return {};
    if (agreed && std::tie(own.call_.arguments, own.names_, own.needed_) !=
                      std::tie(agreed->call_.arguments, agreed->names_, agreed->needed_))
      return {};
    if (!agreed) agreed = own;
    for (auto& [output, options] : agreed->options_)
      std::erase_if(options, [&, &other = own.options_[output]](const auto& option) {
        return !other.contains(option);
      });
  }
  return agreed;
}

void Goals::attach(const HeldBuild& build, process::Environment& environment) const {
  const auto as_words = [&](const std::vector<std::string>& words, const fs::path& root) {
    std::string text;
    for (const auto& word : words) text += placed(word, root) + '\0';
    return text;
  };
  auto wanted = call_.arguments;
  std::erase(wanted, "all");
  append(wanted, names_);
  const auto file = build.goals_file();
  write_file(file, as_words({call_.folder}, real_path(build.entry.folder)) +
                       as_words(call_.arguments, build.entry.folder) + '\0' +
                       as_words(wanted, build.entry.folder));
  environment["CULPRIT_GOALS"] = file;
}

bool Goals::are_met_by(const HeldBuild& build) const {
  const auto is_made = [&](const std::string& file) { return is_file(placed(file, build.entry.folder)); };
  return std::ranges::all_of(needed_, is_made) &&
         std::ranges::all_of(options_in(calls_of(build)), [&](const auto& one) {
           return !options_.contains(one.first) || std::ranges::includes(one.second, options_.at(one.first));
         });
}

}  // namespace culprit::lab
