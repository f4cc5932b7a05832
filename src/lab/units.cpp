#include "lab/units.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/lists.hpp"
#include "binary/functions.hpp"
#include "binary/images.hpp"
#include "binary/names.hpp"
#include "lab/build_files.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

bool has_word(const Words& words, const RE2& pattern) {
  return std::ranges::any_of(words, [&](const std::string& word) { return RE2::FullMatch(word, pattern); });
}

// Takes the sources out of the arguments, and all that is about outputs or linking.
Words take_sources(Words& arguments) {
  static const RE2 source(R"([^-].*\.(c|cc|cpp|cxx|c\+\+|C|cu))");
  static const RE2 keeps_its_value(
      R"(-(I|D|U|x|include|isystem|iquote|ccbin|X(compiler|ptxas|cudafe|clang))|--(compiler-options|pre-include))");
  static const RE2 goes_with_its_value(
      R"(-(o|odir|MF|MT|MQ|L|l|Xlinker)|--(output-file|dependency-output|keep-dir))");
  static const RE2 goes(
      R"(-(c|S|shared|lib|cubin|fatbin|ptx|MM?D|MP|keep|save-temps.*|[lL].+|Wl,.*|Wp,-M.*|MF.+)|)"
      R"(--(compile|shared|keep|generate-.*dependencies-with-compile)|[^-].*\.(o|a|so[.0-9]*))");
  Words kept{arguments.front()}, sources;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const auto& word = arguments[i];
    if (RE2::FullMatch(word, keeps_its_value) && i + 1 < arguments.size()) {
      kept.insert(kept.end(), {word, arguments[++i]});
    } else if (RE2::FullMatch(word, goes_with_its_value)) {
      ++i;
    } else if (RE2::FullMatch(word, source)) {
      sources.push_back(word);
    } else if (word == "-dc" || word == "--device-c") {
      kept.emplace_back("-rdc=true");
    } else if (word == "-lineinfo" || !RE2::FullMatch(word, goes)) {
      kept.push_back(word);
    }
  }
  arguments = std::move(kept);
  return sources;
}

// Takes nvcc's list of architectures out of the arguments, and gives each as "90" or "90a".
std::set<std::string> take_architectures(Words& arguments) {
  static const RE2 flag(R"((?:-gencode|--generate-code|-arch|--gpu-architecture|-code|--gpu-code)(=.*)?)");
  static const RE2 number(R"((?:sm|compute|lto)_(\d+[af]?))");
  std::set<std::string> architectures;
  Words kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::string value;
    if (!RE2::FullMatch(arguments[i], flag, &value)) {
      if (arguments[i] != "-dlto") kept.push_back(arguments[i]);
      continue;
    }
    if (value.empty() && i + 1 < arguments.size()) value = arguments[++i];
    re2::StringPiece rest(value);
    for (std::string one; RE2::FindAndConsume(&rest, number, &one);) architectures.insert(one);
    if (value.ends_with("native") || value.ends_with("all") || value.ends_with("all-major"))
      architectures.insert("any");
  }
  arguments = std::move(kept);
  return architectures;
}

// The newest that the GPU can run, as the driver chooses. Without any, nvcc takes its default.
void keep_one_architecture(Words& arguments, int wanted) {
  std::string best;
  for (const auto& one : take_architectures(arguments)) {
    const auto named = one == "any" ? std::to_string(wanted) : one;
    const auto rank = [&](const std::string& text) {
      return std::pair(std::stoi(text) <= wanted, std::stoi(text));
    };
    if (best.empty() || rank(named) >= rank(best)) best = named;
  }
  if (!best.empty()) arguments.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", best));
}

bool defines_any(const fs::path& object, const std::set<std::string>& names) {
  bool found = false;
  binary::for_each_image(object, [&](const binary::Image& image) {
    found = found || std::ranges::any_of(binary::symbols_in(image.bytes), [&](const binary::Symbol& symbol) {
              return names.contains(binary::demangle(symbol.name));
            });
  });
  return found;
}

}  // namespace

Seconds Unit::probe_estimate() const {
  auto arguments = call.arguments;
  return call.elapsed /
         std::max<std::size_t>(1, call.program() == "nvcc" ? take_architectures(arguments).size() : 1);
}

std::vector<Unit> units_of(const HeldBuild& build) {
  static const RE2 only_lists(R"(-(E|M|MM|fsyntax-only))"),
      stops_at_objects(R"(-(c|dc|cubin|fatbin)|--(compile|device-c))");
  std::map<std::pair<std::string, std::string>, Unit> units;
  for (auto call : calls_of(build)) {
    if (!call.is_of_a_compiler() || has_word(call.arguments, only_lists)) continue;
    const bool keeps_objects = has_word(call.arguments, stops_at_objects);
    const auto output = call.output();
    const auto sources = take_sources(call.arguments);
    call.elapsed /= static_cast<double>(std::max<std::size_t>(1, sources.size()));
    for (const auto& source : sources) {
      const auto object = !keeps_objects   ? ""
                          : output.empty() ? call.path_of(fs::path(source).filename().replace_extension(".o"))
                                           : output;
      units[{call.path_of(source), object}] = {build, call, call.path_of(source), object};
    }
  }
  std::vector<Unit> all;
  for (auto& [key, unit] : units) all.push_back(std::move(unit));
  return all;
}

std::vector<Unit> units_that_may_define(const std::vector<std::string>& names,
                                        const std::vector<Unit>& units) {
  const std::set wanted(names.begin(), names.end());
  std::vector<Unit> sure, mentioning, others;
  for (const auto& unit : units) {
    const auto object = placed(unit.object, unit.build.entry.folder),
               source = placed(unit.source, unit.build.entry.folder);
    if (is_file(object)) {
      if (defines_any(object, wanted)) sure.push_back(unit);
    } else if (is_file(source)) {
      const auto text = read_file(source);
      const auto is_mentioned = [&](const std::string& name) {
        return text.find(binary::family_of(binary::short_name(name))) != std::string::npos;
      };
      (std::ranges::any_of(names, is_mentioned) ? mentioning : others).push_back(unit);
    }
  }
  if (!sure.empty()) return sure;
  append(mentioning, std::move(others));
  return mentioning;
}

Words probe_arguments(const Unit& unit, const ProbeTarget& target, const std::string& output,
                      const std::string& depfile) {
  auto arguments = unit.call.arguments;
  // libdw reads the paths of DWARF 4's line tables without the rest of the debug information.
  const Words for_the_host{
      "-ffunction-sections", "-fdata-sections", "-fno-lto", "-gdwarf-4", "-g1", "-gz=none"};
  if (unit.call.program() != "nvcc") {
    append(arguments, for_the_host);
    arguments.emplace_back("-c");
  } else if (target.kernels) {
    if (target.architecture > 0) keep_one_architecture(arguments, target.architecture);
    if (target.with_lines) arguments.emplace_back("-lineinfo");
    arguments.emplace_back("-fatbin");
  } else {
    std::ignore = take_architectures(arguments);
    for (const auto& option : for_the_host) arguments.push_back("-Xcompiler=" + option);
    arguments.emplace_back("-c");
  }
  append(arguments, Words{"-w", "-MD", "-MF", depfile, "-o", output, unit.source});
  return arguments;
}

}  // namespace culprit::lab
