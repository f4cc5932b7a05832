#include "report/page.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <sstream>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "base/text.hpp"

namespace culprit::report {
namespace {

constexpr std::size_t column_gap = 2;
constexpr std::size_t narrowest_first_column = 12;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::size_t> column_widths(const std::vector<Row>& rows, std::size_t columns, std::size_t room) {
  std::vector<std::size_t> widths(columns);
  for (const auto& row : rows) {
    for (std::size_t i = 1; i < row.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), display_width(printable(row[i].text)));
    }
  }
  const auto others = std::accumulate(widths.begin(), widths.end(), column_gap * (columns - 1));
  const auto first_room = std::max(room - std::min(room, others), narrowest_first_column);
  for (const auto& row : rows) {
    const auto width = display_width(printable(row.at(0).text));
    if (width <= first_room) widths[0] = std::max(widths[0], width);
  }
  return widths;
}

}  // namespace

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) == 1 && variable("TERM") != "dumb"; }

bool wants_colour(std::FILE* stream) { return is_terminal(stream) && variable("NO_COLOR").empty(); }

void Page::paragraph(std::string_view text, Tone tone, std::size_t indent, std::size_t hang) {
  std::istringstream words(printable(text));
  std::string filled;
  for (std::string word; std::getline(words, word, ' ');) {
    if (!filled.empty() && indent + display_width(filled) + 1 + display_width(word) > page_width) {
      line(trim(filled), tone, indent);
      indent += std::exchange(hang, 0);
      filled.clear();
    }
    filled += (filled.empty() ? "" : " ") + word;
  }
  line(filled, tone, indent);
}

void Page::line(std::string_view text, Tone tone, std::size_t indent) {
  text_ += std::string(indent, ' ') + paint(printable(text), tone) + "\n";
}

void Page::gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

void Page::table(const std::vector<Row>& rows, std::string_view alignment, std::size_t indent) {
  const auto widths = column_widths(rows, alignment.size(), page_width - indent);
  for (const auto& row : rows) {
    std::string drawn(indent, ' ');
    for (std::size_t i = 0; i < row.size(); ++i) {
      auto text = printable(row[i].text);
      if (display_width(text) > widths[i]) line(std::exchange(text, ""), row[i].tone, indent);
      const std::string padding(widths[i] - display_width(text), ' ');
      const auto painted = paint(text, row[i].tone);
      drawn += (alignment[i] == 'r' ? padding + painted : painted + padding) + std::string(column_gap, ' ');
    }
    text_ += drawn.substr(0, drawn.find_last_not_of(' ') + 1) + "\n";
  }
}

std::string Page::paint(const std::string& safe_text, Tone tone) const {
  constexpr std::array codes{"", "1", "2", "32", "31", "33"};
  if (!colour_ || tone == Tone::plain || safe_text.empty()) return safe_text;
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), safe_text);
}

}  // namespace culprit::report
