#include "formats/parse.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/readers.hpp"

namespace culprit::formats {
namespace {

struct Tool {
  std::string_view format;
  void (*read)(const Output&, Collector&);
};

constexpr std::array tools = {
    Tool{"google-benchmark", read_google_benchmark},
    Tool{"nvbench", read_nvbench},
    Tool{"pytest-benchmark", read_pytest_benchmark},
    Tool{"hyperfine", read_hyperfine},
    Tool{"julia-json", read_julia_json},
    Tool{"julia-text", read_julia_text},
    Tool{"torch-compare", read_torch_compare},
    Tool{"llama-bench", read_llama_bench},
    Tool{"cutlass-csv", read_cutlass_csv},
    Tool{"catch2-xml", read_catch2_xml},
    Tool{"go-bench", read_go_bench},
    Tool{"gha-data-js", read_gha_data_js},
    Tool{"gha-custom-json", read_gha_custom_json},
};

// What each tool's reader that claims the output makes of it.
std::vector<Parsed> read_tools(const Output& output, std::string_view only) {
  std::vector<Parsed> claims;
  for (const Tool& tool : tools) {
    if (!only.empty() && only != tool.format) continue;
    Collector found;
    tool.read(output, found);
    if (found.claimed()) claims.push_back(std::move(found).finish(tool.format));
  }
  return claims;
}

Parsed read_plain_lines(const Output& output, Doubt doubt) {
  Collector found;
  const bool recognised = read_lines(output, doubt, found) || (doubt == Doubt::none && found.claimed());
  return std::move(found).finish(recognised ? "lines" : "");
}

// A tool's log may hold "took 3 s", so lines of that shape never compete with a tool's format.
void mention_plain_lines(const Output& output, Parsed& parsed) {
  try {
    const Parsed lines = read_plain_lines(output, Doubt::much);
    const auto named = std::ranges::find_if(
        lines.readings, [](const Reading& reading) { return !parse_number(reading.case_name); });
    if (named == lines.readings.end()) return;
    parsed.notes.push_back(
        {"", fmt::format("The output was read as {}. It also has lines of the form NAME VALUE UNIT, "
                         "such as for {}, which are read only in a workload of their own.",
                         parsed.format, named->case_name)});
  } catch (const Error&) {
    // What cannot be read as lines is only a log.
  }
}

Parsed recognise(const Output& output) {
  std::vector<Parsed> claims = read_tools(output, {});
  if (claims.empty()) return read_plain_lines(output, Doubt::some);
  if (claims.size() > 1) {
    throw Error(fmt::format("the output is ambiguous: it holds results in two formats, {} and {}",
                            claims[0].format, claims[1].format),
                "choose one with --format, or give each tool a workload of its own");
  }
  mention_plain_lines(output, claims.front());
  return std::move(claims.front());
}

Parsed read_as(const Output& output, const std::string& format) {
  if (format == "lines") {
    if (Parsed parsed = read_plain_lines(output, Doubt::none); parsed.recognised()) return parsed;
  } else if (auto claims = read_tools(output, format); !claims.empty()) {
    return std::move(claims.front());
  }
  const auto others = read_tools(output, {});
  throw Error(fmt::format("the output holds nothing in the format {}", format),
              others.empty() ? "save the output and look at it with culprit parse FILE"
                             : fmt::format("it looks like {}", others.front().format));
}

void check_format(const Options& options) {
  if (options.format.empty()) return;
  if (options.regex) {
    throw Error(fmt::format("both a regex and the format {} are given", options.format), "keep one of them");
  }
  const auto names = format_names();
  if (std::ranges::find(names, options.format) == names.end()) {
    throw Error(fmt::format("unknown format \"{}\"", options.format), "the formats are " + join(names, ", "));
  }
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names = {"lines", "wall"};
  for (const Tool& tool : tools) names.emplace_back(tool.format);
  return names;
}

void check(const Options& options) {
  check_format(options);
  if (options.regex) check_regex(*options.regex);
}

Parsed parse(std::string_view text, const Options& options) {
  check_format(options);
  if (options.format == "wall") return {};
  if (text.size() > max_output_bytes) {
    throw Error(fmt::format("the output is larger than the limit of {} MiB", max_output_bytes / mebibyte),
                "have the benchmark write its results to \"$CULPRIT_OUTPUT\", apart from its log");
  }
  if (options.regex) return read_regex(text, *options.regex);
  const Output output(text);
  return options.format.empty() ? recognise(output) : read_as(output, options.format);
}

}  // namespace culprit::formats
