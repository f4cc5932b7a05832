#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace culprit::report {

inline constexpr std::size_t page_width = 80;

// Colour only repeats what the words say.
enum class Tone { plain, strong, faint, good, bad, doubtful };

// Whether a stream is a terminal that can redraw a line.
[[nodiscard]] bool is_terminal(std::FILE* stream);

// The same, unless NO_COLOR is set.
[[nodiscard]] bool wants_colour(std::FILE* stream);

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

using Row = std::vector<Cell>;

// Text for a terminal. All that goes in is made printable, so users' text cannot move the cursor.
class Page {
 public:
  explicit Page(bool colour = false) : colour_(colour) {}

  // Words wrapped to the page. Lines after the first are indented by `hang` more.
  void paragraph(std::string_view text, Tone tone = Tone::plain, std::size_t indent = 0,
                 std::size_t hang = 0);

  // One line that is never wrapped, such as a command to copy.
  void line(std::string_view text, Tone tone = Tone::plain, std::size_t indent = 0);

  // One empty line, however often it is asked for.
  void gap();

  // `alignment` has an 'l' or an 'r' for each column. Where the table is too wide for the page, a long
  // first cell gets a line of its own.
  void table(const std::vector<Row>& rows, std::string_view alignment, std::size_t indent = 2);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  [[nodiscard]] std::string paint(const std::string& safe_text, Tone tone) const;

  bool colour_;
  std::string text_;
};

}  // namespace culprit::report
