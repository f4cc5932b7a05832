#include "investigate/hints/python_functions.hpp"

#include <map>
#include <utility>

#include <re2/re2.h>

#include "base/text.hpp"

namespace culprit::investigate {
namespace {

// Calls `visit` with each line of code, its number, and the outermost function that holds it or "". A
// decorator is a part of the function below it.
void for_each_python_line(const std::string& source, const auto& visit) {
  static const RE2 header(R"((?:async\s+)?def\s+(\w+).*)", RE2::Latin1);
  std::string function;
  std::vector<std::pair<long, std::string_view>> decorators;
  std::size_t depth = 0;
  long number = 0;
  for (const auto line : split_lines(source)) {
    ++number;
    const auto code = trim(line);
    if (code.empty() || code.starts_with('#')) continue;
    const std::size_t indent = code.data() - line.data();
    if (indent <= depth && !code.starts_with(')')) function.clear();
    if (function.empty() && RE2::FullMatch(std::string(code), header, &function)) depth = indent;
    decorators.emplace_back(number, line);
    if (function.empty() && (code.starts_with('@') || decorators.size() > 1)) continue;
    for (const auto& [place, text] : std::exchange(decorators, {})) visit(text, place, function);
  }
}

}  // namespace

std::vector<std::string> definitions_along(const git::Repository& repository, const engine::Range& range,
                                           const std::vector<std::string>& contents,
                                           const binary::Lines& lines, bisect::NodeId at) {
  const auto source_at = [&](bisect::NodeId node, const std::string& file) {
    return repository.read_file(range.revisions[node].commit, file).value_or("");
  };
  std::map<std::string, std::set<std::string>> functions;  // by file
  for (const auto& one : lines) {
    for_each_python_line(source_at(at, one.first),
                         [&](std::string_view, long number, const std::string& function) {
                           if (one.second.contains(number)) functions[one.first].insert(function);
                         });
  }
  std::map<std::string, std::string> by_content;
  std::vector<std::string> definitions;
  for (std::size_t node = 0; node < contents.size(); ++node) {
    if (!by_content.contains(contents[node])) {
      std::vector<std::string> code;
      for (const auto& one : functions) {
        for_each_python_line(source_at(node, one.first),
                             [&](std::string_view line, long, const std::string& function) {
                               if (one.second.contains(function)) code.emplace_back(line);
                             });
      }
      by_content[contents[node]] = hash_of(code);
    }
    definitions.push_back(by_content.at(contents[node]));
  }
  return definitions;
}

}  // namespace culprit::investigate
