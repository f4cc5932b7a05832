#include "formats/output.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/words.hpp"

namespace culprit::formats {

std::string plain_text(std::string_view raw) {
  if (raw.starts_with("\xff\xfe") || raw.starts_with("\xfe\xff")) {
    throw Error("the output is encoded as UTF-16", "save it as UTF-8, for example with iconv -f UTF-16");
  }
  static const RE2 line_break(R"(\r+\n?)", RE2::Latin1);
  static const RE2 no_break_space(R"(\xc2\xa0|\xe2\x80\xaf)", RE2::Latin1);
  auto text = without_terminal_codes(std::string(raw));
  if (contains(text, "\r")) RE2::GlobalReplace(&text, line_break, "\n");
  if (contains(text, "\xc2") || contains(text, "\xe2")) RE2::GlobalReplace(&text, no_break_space, " ");
  return text;
}

Output::Output(std::string_view raw) : text_(plain_text(raw)), json_(text_) {
  for (const std::string_view part : json_.rest()) add_lines(part);
}

Output::Output(BareText bare)
    : text_(std::move(bare.text)), line_numbers_(std::move(bare.line_numbers)), json_(text_) {
  for (const std::string_view part : json_.rest()) add_lines(part);
}

void Output::add_lines(std::string_view text) {
  while (!text.empty()) {
    const auto end = std::min(text.find('\n'), text.size() - 1);
    if (const auto line = trim(text.substr(0, end + 1)); !line.empty()) lines_.push_back(line);
    text.remove_prefix(end + 1);
  }
}

void Output::for_each_line(const std::function<void(std::string_view)>& visit) const {
  std::string_view line;
  try {
    for (const std::string_view next : lines_) visit(line = next);
  } catch (const Error& error) {
    throw at_line(line, error);
  }
}

Error Output::at_line(std::string_view line, const Error& error) const {
  return Error(fmt::format("line {}: {}", line_of(line), error.what()), error.hint());
}

void Output::refuse_broken_json(std::string_view tool, std::initializer_list<std::string_view> marks) const {
  for (const auto& [start, fault] : json_.broken()) {
    const std::string_view known = start;
    if (!std::ranges::all_of(marks, [&](std::string_view mark) { return contains(known, mark); })) continue;
    const std::string_view rest(known.end(), text().end());
    if (!contains(trim(rest), "\n")) {
      throw Error(fmt::format("line {}: the JSON of {} is cut short", line_of(rest), tool),
                  "see whether the benchmark crashed or was stopped");
    }
    throw Error(fmt::format("line {}: the JSON of {} is broken at \"{}\": {}", line_of(rest), tool,
                            shorten(rest.substr(0, std::min<std::size_t>(rest.find('\n'), 200)), 30), fault),
                "if the benchmark prints in between, have it write its results to \"$CULPRIT_OUTPUT\"");
  }
}

std::optional<Error> Output::unreadable_sign() const {
  // In UTF-8 no such byte stands alone.
  static const RE2 sign(R"(([\d \t(\[_/][\x80-\xff]s(?:ec)?\b|\d[ a-z]{0,4}\(?[\x80-\xff] *\d))",
                        RE2::Latin1);
  re2::StringPiece found;
  if (!RE2::PartialMatch(text_, sign, &found) || is_utf8(text_)) return std::nullopt;
  const std::string_view part(found.data(), found.size());
  return Error(fmt::format("line {}: \"{}\" is not UTF-8", line_of(part), printable(part)),
               "print or save it as UTF-8, for example with iconv -f WINDOWS-1252 -t UTF-8");
}

std::size_t Output::indent_of(std::string_view line) const {
  const std::string_view before(text_.data(), line.data());
  return before.size() - (before.find_last_not_of(' ') + 1);
}

std::string_view Output::indented(std::string_view line) const {
  return {line.begin() - indent_of(line), line.end()};
}

std::size_t Output::line_of(std::string_view part) const {
  const auto above = static_cast<std::size_t>(std::count(text_.data(), part.data(), '\n'));
  return line_numbers_.empty() ? above + 1 : line_numbers_[std::min(above, line_numbers_.size() - 1)];
}

}  // namespace culprit::formats
