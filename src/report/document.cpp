#include "report/document.hpp"

#include <utility>

namespace culprit::report {

std::string Heading::words() const {
  return line.text.ends_with(':') ? line.text.substr(0, line.text.size() - 1) : line.text;
}

Table Table::as_shown(Shown where) const {
  Table table = *this;
  for (long i = std::ssize(columns) - 1; i >= 0; --i) {
    if ((columns[i].shown & where) != 0) continue;
    table.columns.erase(table.columns.begin() + i);
    for (auto& row : table.rows) row.erase(row.begin() + i);
    if (!total.empty()) table.total.erase(table.total.begin() + i);
  }
  return table;
}

std::string Code::text() const {
  std::string all;
  for (const auto& line : lines)
    all += std::string(line.indent - lines.front().indent, ' ') + line.text + "\n";
  return all;
}

Document::Document(std::string answer, std::string subject) : subject_(std::move(subject)) {
  add(Heading{{std::move(answer), Tone::strong}, Heading::answer});
}

void Document::add(Block block, Shown where) {
  blocks_.emplace_back(std::move(block), Shown(where & where_));
}

void Document::append(const Document& other) {
  for (const auto& [block, shown] : other.blocks_) add(block, shown);
}

void Document::paragraph(std::string text, Tone tone, std::size_t indent, std::size_t hang) {
  add(Text{std::move(text), tone, indent, Fit::wrap, hang});
}

void Document::line(std::string text, Tone tone, std::size_t indent, Fit fit) {
  add(Text{std::move(text), tone, indent, fit});
}

void Document::gap() { add(Gap{}); }

}  // namespace culprit::report
