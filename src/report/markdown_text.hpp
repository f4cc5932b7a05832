// The pieces of GitHub-flavoured Markdown. A block ends with an empty line, so blocks can be added together.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace culprit::report::markdown {

// Any text as one line that renders as itself, in a table too: no markup, HTML, link or @mention.
[[nodiscard]] std::string escape(std::string_view text);

// The same, set as code.
[[nodiscard]] std::string code(std::string_view text);

// Blocks of any text.
[[nodiscard]] std::string paragraph(std::string_view text);
[[nodiscard]] std::string heading(int level, std::string_view text);
[[nodiscard]] std::string code_block(std::string_view text, std::string_view language = "");

// A block whose cells are Markdown already. The first row is the header, and `alignment` has an 'l' or an
// 'r' for each column.
[[nodiscard]] std::string table(const std::vector<std::vector<std::string>>& rows,
                                std::string_view alignment);

// Blocks that open on a click. `summary` is HTML, so it takes no user's text.
[[nodiscard]] std::string folded(std::string_view summary, const std::string& blocks);

}  // namespace culprit::report::markdown
