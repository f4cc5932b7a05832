// Drafts for CMake, Meson and Make. Their benchmarks are programs that each revision builds.
#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/text.hpp"
#include "starter/draft.hpp"

namespace culprit::starter {
namespace {

namespace fs = std::filesystem;

constexpr auto all_cores = "-j \"$(nproc)\"";
constexpr auto cmake_lists = "(^|/)CMakeLists\\.txt$";

struct Program {
  std::string name;
  fs::path folder;  // of the file that declares it
};

// A comment would pass for a declaration.
std::string code_of(const Project& project, const std::string& path) {
  return join(captures(project.text(path), "(?m)^([^#\\n]+)"), "\n");
}

// The programs that `pattern` declares with a benchmark's name, or in a benchmark's folder.
std::vector<Program> benchmarks_in(const Project& project, const std::string& files,
                                   const std::string& pattern) {
  std::vector<Program> programs;
  for (const auto& file : project.find(files)) {
    const auto folder = fs::path(file).parent_path();
    for (const auto& name : captures(code_of(project, file), pattern)) {
      if (contains(folder / name, benchmark_word)) programs.push_back({name, folder});
    }
  }
  return programs;
}

// What makes the project's benchmark library report every sample, and run only some cases.
struct Arguments {
  std::string report;
  std::string filter;
};

Arguments arguments_for(const Project& project) {
  const auto sources = benchmark_word + ".*\\.(c|cc|cpp|cxx|cu|h|hpp|cuh)$";
  if (project.mentions(sources, "nvbench/")) return {" --json \"$CULPRIT_OUTPUT\"", "-b {name}"};
  if (project.mentions(sources, "benchmark/benchmark\\.h"))
    return {" --benchmark_format=json", "--benchmark_filter={regex}"};
  if (project.mentions(sources, "catch2/|catch\\.hpp")) return {" --reporter xml"};
  return {};
}

std::vector<Workload> workloads_of(const Project& project, const std::vector<Program>& programs,
                                   bool is_placed) {
  const auto arguments = arguments_for(project);
  std::vector<Workload> workloads;
  for (const auto& [name, folder] : programs) {
    const auto path = is_placed ? shell_quote(("build" / folder / name).string())
                                : fmt::format("\"$(find build -type f -name {} -print -quit)\"", name);
    workloads.push_back({name, path + arguments.report, arguments.filter});
  }
  return workloads;
}

std::string cmake_options(const Project& project) {
  std::string options = " -DCMAKE_BUILD_TYPE=Release";
  if (!project.find("\\.cu$").empty()) options += " -DCMAKE_CUDA_ARCHITECTURES=native";
  for (const auto& file : project.find("^(CMakeLists\\.txt|cmake/[^/]*\\.cmake)$")) {
    for (const auto& name :
         captures(code_of(project, file), R"((?i)option\s*\(\s*(\w*bench(?:mark)?(?:s|ing)?)\s)")) {
      if (!contains(name, "(?i)DISABLE|SKIP|(^|_)NO_|SYSTEM|EXTERNAL|INSTALL"))
        options += " -D" + name + "=ON";
    }
  }
  return options;
}

}  // namespace

std::optional<Draft> draft_cmake(const Project& project) {
  if (!project.has("CMakeLists.txt")) return std::nullopt;
  Draft draft{.kind = "CMake",
              .build = fmt::format("cmake -S . -B build{} && cmake --build build {}", cmake_options(project),
                                   all_cores)};
  const auto declared = benchmarks_in(project, cmake_lists, R"((?i)add_executable\s*\(\s*([\w.+-]+)[\s)])");
  if (declared.empty()) {
    // The project's own function, such as add_benchmark(NAME copy), may name and place a program as it likes.
    const auto made =
        benchmarks_in(project, cmake_lists, R"((?im)^\s*\w*bench\w*\s*\(\s*(?:NAME\s+)?([\w+-]+))");
    draft.workloads = workloads_of(project, made, false);
    return draft;
  }
  const bool is_moved =
      project.mentions("CMakeLists\\.txt$|\\.cmake$", "RUNTIME_OUTPUT_DIRECTORY|EXECUTABLE_OUTPUT_PATH");
  draft.workloads = workloads_of(project, declared, !is_moved);
  draft.build += " --target";
  for (std::size_t i = 0; i < std::min(declared.size(), most_workloads); ++i)
    draft.build += " " + declared[i].name;
  return draft;
}

std::optional<Draft> draft_meson(const Project& project) {
  if (!project.has("meson.build")) return std::nullopt;
  std::string options;
  const auto declared = project.text("meson_options.txt") + project.text("meson.options");
  for (const auto& [type, value] : {std::pair{"boolean", "true"}, {"feature", "enabled"}}) {
    const auto pattern = fmt::format(R"(option\s*\(\s*'([\w-]*bench[\w-]*)'\s*,\s*type\s*:\s*'{}')", type);
    for (const auto& name : captures(declared, pattern)) options += fmt::format(" -D{}={}", name, value);
  }
  const auto programs = benchmarks_in(project, "(^|/)meson\\.build$", R"(executable\s*\(\s*'([\w.+-]+)')");
  return Draft{
      .kind = "Meson",
      .build = fmt::format("meson setup build --buildtype=release{} && meson compile -C build", options),
      .workloads = workloads_of(project, programs, true)};
}

std::optional<Draft> draft_make(const Project& project) {
  const auto files = project.find("^(GNU)?makefile$");
  if (files.empty()) return std::nullopt;
  const auto rules = code_of(project, files.front());
  const auto phony = " " + join(captures(rules, R"((?m)^\.PHONY\s*:(.*))"), " ") + " ";
  Draft draft{.kind = "Make", .build = fmt::format("make {}", all_cores)};
  const auto arguments = arguments_for(project);
  std::vector<Workload> actions;  // targets that are no file, and so probably run the benchmark themselves
  for (const auto& target : captures(rules, R"((?m)^([\w/-]+)[ \t]*:(?:[^=]|$))")) {
    if (!contains(target, benchmark_word) || contains(target, "clean")) continue;
    if (phony.find(" " + target + " ") != std::string::npos) {
      actions.push_back({target, "make -s " + target});
      continue;
    }
    if (draft.workloads.size() < most_workloads) draft.build += " " + target;
    draft.workloads.push_back(
        {fs::path(target).filename(), "./" + target + arguments.report, arguments.filter});
  }
  if (draft.workloads.empty()) draft.workloads = actions;
  return draft;
}

}  // namespace culprit::starter
