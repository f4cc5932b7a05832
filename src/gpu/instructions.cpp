#include "gpu/instructions.hpp"

#include <algorithm>
#include <cstdlib>

#include <re2/re2.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace culprit::gpu {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_shown = 4;

struct Place {
  std::string file;
  int number = 0;
  bool in_sources = false;

  auto operator<=>(const Place&) const = default;
};

Place place_of(const std::string& file, int number, const fs::path& sources) {
  const fs::path path = (sources / file).lexically_normal();
  const fs::path inside = path.lexically_relative(sources);
  const bool in_sources = !inside.empty() && *inside.begin() != "..";
  return {in_sources ? inside : path, number, in_sources};
}

std::string text_of(const fs::path& file) {
  try {
    return read_file(file, 16 * mebibyte);
  } catch (const Error&) {
    return {};  // A wheel's kernels name the files of the machine that built them.
  }
}

std::vector<SourceLine> lines_of(const std::map<Place, long>& counts, const fs::path& sources) {
  std::vector<SourceLine> lines;
  std::string text;
  std::vector<std::string_view> text_lines;
  for (const auto& [place, instructions] : counts) {
    if (lines.empty() || lines.back().file != place.file) {
      text = text_of(sources / place.file);
      text_lines = split_lines(text);
    }
    const auto index = static_cast<std::size_t>(place.number - 1);
    lines.push_back({place.file, place.number,
                     std::string(index < text_lines.size() ? trim(text_lines[index]) : ""), instructions});
  }
  return lines;
}

// Lines of one text count as one, which stands where the first does.
std::map<std::pair<std::string, std::string>, SourceLine> by_text(const Code& code) {
  std::map<std::pair<std::string, std::string>, SourceLine> lines;
  for (const SourceLine& line : code.lines) {
    if (line.text.empty()) continue;
    const auto [place, added] = lines.try_emplace({line.file, line.text}, line);
    if (!added) place->second.instructions += line.instructions;
  }
  return lines;
}

template <class Change, class Size>
void keep_greatest(std::vector<Change>& changes, Size size) {
  std::erase_if(changes, [&](const Change& change) { return size(change) <= 0; });
  std::ranges::stable_sort(changes, std::greater{}, size);
  changes.resize(std::min(changes.size(), most_shown));
}

}  // namespace

Code parse_listing(std::string_view listing, const fs::path& sources) {
  static const RE2 location(R"re(//## File "(.*?)", line (\d+))re");
  static const RE2 instruction(R"(^\s*/\*[0-9a-f]+\*/[\s{]+(?:@\S+\s+)?([A-Z][A-Z0-9_]*))");
  Code code;
  std::map<Place, long> counts;
  std::optional<Place> place;
  bool in_chain = false;  // An inlined line is followed by those that called it, innermost first.
  for (const std::string_view view : split_lines(listing)) {
    const re2::StringPiece line(view.data(), view.size());
    std::string word;
    if (int number = 0; RE2::PartialMatch(line, location, &word, &number)) {
      if (!in_chain || !place || !place->in_sources) place = place_of(word, number, sources);
      in_chain = true;
    } else if (RE2::PartialMatch(line, instruction, &word) && word != "NOP") {
      in_chain = false;
      ++code.instructions;
      ++code.opcodes[word];
      if (place) ++counts[*place];
    } else if (view.ends_with("@function")) {
      place.reset();  // The compiler's own subroutines follow the kernel, and have no lines.
    }
  }
  code.lines = lines_of(counts, sources);
  return code;
}

CodeChange compare_code(const Code& before, const Code& after) {
  CodeChange change{before.instructions, after.instructions};
  std::map<std::string, OpcodeChange> opcodes;
  for (const auto& [opcode, count] : before.opcodes) opcodes[opcode].before = count;
  for (const auto& [opcode, count] : after.opcodes) opcodes[opcode].after = count;
  for (const auto& [opcode, counts] : opcodes)
    change.opcodes.push_back({opcode, counts.before, counts.after});
  keep_greatest(change.opcodes,
                [](const OpcodeChange& opcode) { return std::labs(opcode.after - opcode.before); });

  if (before.lines.empty()) return change;
  auto old_lines = by_text(before);
  for (const auto& [key, line] : by_text(after)) {
    // Two toolkits keep one header in two folders, and all of it would seem new.
    if (fs::path(line.file).is_absolute() && !old_lines.contains(key)) continue;
    change.lines.push_back({line, old_lines[key].instructions});
  }
  keep_greatest(change.lines, [](const LineChange& line) { return line.line.instructions - line.before; });
  return change;
}

}  // namespace culprit::gpu
