#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace culprit::gpu {

struct SourceLine {
  std::string file;  // Relative to the source folder, if it lies in it
  int number = 0;
  std::string text;  // Empty if the file cannot be read
  long instructions = 0;
};

// A kernel's machine code, counted as it stands and not as it runs. Padding is left out.
struct Code {
  long instructions = 0;
  std::map<std::string, long> opcodes;
  std::vector<SourceLine> lines;  // Empty without line information
};

// Reads what `nvdisasm -c -gi` prints. Inlined code counts for the innermost line that lies in `sources`.
[[nodiscard]] Code parse_listing(std::string_view listing, const std::filesystem::path& sources);

struct OpcodeChange {
  std::string opcode;
  long before = 0;
  long after = 0;
};

struct LineChange {
  SourceLine line;  // As it is after
  long before = 0;
};

struct CodeChange {
  long before = 0;
  long after = 0;
  std::vector<OpcodeChange> opcodes;  // The few that changed most, the greatest change first
  std::vector<LineChange> lines;      // The few that gained most, likewise
};

// Lines are matched by their text, because an edit moves all that follow it. So none is blamed without its
// source.
[[nodiscard]] CodeChange compare_code(const Code& before, const Code& after);

}  // namespace culprit::gpu
