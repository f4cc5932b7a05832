// The XML reporter of Catch2 2 and 3. The mean time decides: there are no samples.

#include <fmt/core.h>
#include <pugixml.hpp>

#include "base/error.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

class Report {
 public:
  explicit Report(Collector& found) : found_(found) {}

  // Reads the benchmarks below a node. check_name() bounds the depth, as each level lengthens the path.
  void read(pugi::xml_node parent, const std::string& path) {
    const bool wrong = !parent.find_child_by_attribute("Expression", "success", "false").empty() ||
                       !parent.child("Failure").empty();
    for (const pugi::xml_node child : parent.children()) {
      const std::string_view element = child.name();
      if (element != "TestCase" && element != "Section" && element != "BenchmarkResults") continue;
      const std::string name = (path.empty() ? "" : path + " / ") + child.attribute("name").as_string("?");
      check_name(name);
      if (element == "BenchmarkResults")
        read_results(child, namesakes_.next(name), wrong);
      else
        read(child, name.empty() ? "?" : name);
    }
  }

 private:
  void read_results(pugi::xml_node results, const std::string& name, bool wrong) {
    if (!results.child("mean"))
      return found_.fail(name, results.child("failed").attribute("message").value());
    if (wrong) return found_.fail(name, "an assertion beside it does not hold");
    const auto value = [&](const char* child) {
      return read_number(results.child(child).attribute("value").value()).value_or(no_number);
    };
    found_.add(name, {"time", parse_unit("ns"), Role::main}, value("mean"));
    found_.add(name, {"stddev", parse_unit("ns")}, value("standardDeviation"));
  }

  Collector& found_;
  Namesakes namesakes_;  // A generator repeats a benchmark under one name, with other inputs.
};

// Reads the report that starts `text`, and returns how long it is.
std::size_t read_report(const Output& output, std::string_view text, const std::string& root,
                        Collector& found) {
  const std::string closing = fmt::format("</{}>", root);
  const auto end = text.find(closing);
  if (end == std::string_view::npos) {
    throw Error(fmt::format("line {}: the XML of Catch2 that starts here is cut short", output.line_of(text)),
                "see whether the benchmark crashed or was stopped");
  }
  pugi::xml_document document;
  if (const auto result =
          document.load_buffer(text.data(), end + closing.size(), pugi::parse_default, pugi::encoding_utf8);
      !result) {
    throw Error(
        fmt::format("line {}: the XML of Catch2 is broken: {}",
                    output.line_of(text.substr(std::min(static_cast<std::size_t>(result.offset), end))),
                    result.description()),
        "if the benchmark prints in between, add --out \"$CULPRIT_OUTPUT\"");
  }
  found.claim();
  Report report(found);
  report.read(document.first_child(), "");
  for (const pugi::xml_node group : document.first_child().children("Group"))
    report.read(group, "");  // version 2
  return end;
}

// The console reporter wraps names over lines, between the numbers. Timing such a run as a whole would say
// nothing, since Catch2 fits the iterations to the time.
void refuse_console(const Output& output) {
  for (const std::string_view line : output.lines()) {
    if (!line.starts_with("benchmark name  ") || !contains(line, "samples")) continue;
    throw Error("the output is Catch2's console report, which Culprit does not read",
                "add --reporter xml to the command");
  }
}

}  // namespace

void read_catch2_xml(const Output& output, Collector& found) {
  static const RE2 opening(R"(<(Catch2TestRun|Catch)[\s>])", RE2::Latin1);
  std::string_view text = output.text();
  re2::StringPiece root;
  while (contains(text, "<Catch") && partial_match(text, opening, &root)) {
    text = {root.data() - 1, text.end()};
    text.remove_prefix(read_report(output, text, std::string(root.data(), root.size()), found));
  }
  if (!found.claimed()) refuse_console(output);
}

}  // namespace culprit::formats
