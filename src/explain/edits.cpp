#include "explain/edits.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "base/text.hpp"

namespace culprit::explain {
namespace {

std::string bare_code(std::string text) {
  static const RE2 ignored(R"(//.*|(?m)^\s*# .*|/\*(?s:.*?)\*/|\s)", RE2::Latin1);
  RE2::GlobalReplace(&text, ignored, "");
  return text;
}

// Whether it gives a value to one of these names.
bool sets_any(const std::string& text, const std::set<std::string>& names) {
  static const RE2 setting(
      R"((?m)#\s*define\s+(\w+)|\b(?:constexpr|using)\b[^=;(]*?(\w+)\s*=|^(?:\w[\w ]*?\s)?(\w+)\s*=)",
      RE2::Latin1);
  re2::StringPiece rest(text);
  for (std::string macro, constant, global;
       RE2::FindAndConsume(&rest, setting, &macro, &constant, &global);) {
    if (names.contains(macro + constant + global)) return true;
  }
  return false;
}

}  // namespace

std::vector<Edit> edits_that_reach(const gpu::Code& kernel, const std::vector<ChangedLines>& changes) {
  // A declaration, a pragma or a kernel's attributes have no instructions, and lie beside lines that do.
  constexpr long nearby = 2;
  static const RE2 word(R"(([A-Za-z_]\w*))", RE2::Latin1);
  std::set<std::string> files, names;
  for (const auto& line : kernel.lines) {
    files.insert(line.file);
    re2::StringPiece rest(line.text);
    for (std::string name; RE2::FindAndConsume(&rest, word, &name);) names.insert(name);
  }
  std::vector<Edit> edits;
  for (const auto& change : changes) {
    if (!files.contains(change.file) || bare_code(change.added) == bare_code(change.removed)) continue;
    const Edit edit{change.file, change.line,
                    change.line + std::max(0L, std::ssize(split_lines(change.added)) - 1)};
    const auto is_beside = [&](const gpu::SourceLine& line) {
      return line.file == edit.file && line.number >= edit.first_line - nearby &&
             line.number <= edit.last_line + nearby;
    };
    if (std::ranges::any_of(kernel.lines, is_beside) || sets_any(change.added, names)) edits.push_back(edit);
  }
  return edits;
}

}  // namespace culprit::explain
