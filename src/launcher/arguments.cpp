#include "launcher/arguments.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

namespace culprit::launcher {
namespace {

std::string name_of(const std::string& program) { return program.substr(program.rfind('/') + 1); }

bool has(const Words& words, const std::string& word) { return std::ranges::count(words, word) > 0; }

// A pipe can be read only once, and an output that is named in another way would be given the list.
bool spoils_a_listing(const std::string& word, const std::string& previous) {
  if (previous == "--options-file") return !word.ends_with("/includes_CUDA.rsp");  // CMake's has no output
  const auto starts = [&](const char* start) { return word.starts_with(start); };
  std::error_code missing;
  return word == "-" || (starts("-o") && word != "-o") || std::filesystem::is_fifo(word, missing) ||
         std::ranges::any_of(std::array{"/dev/", "/proc/", "--output", "@", "--options-file="}, starts);
}

}  // namespace

Words compiler_command(Words called) {
  called.front() = name_of(called.front());
  if (called.front() == "culprit-compile") called.erase(called.begin());
  // CMake may have taken one of the links for the compiler itself.
  if (!called.empty() && called.front().find("/made/compilers/") != std::string::npos)
    called.front() = name_of(called.front());
  return called;
}

bool makes_an_object(const Words& command) { return has(command, "-c"); }

// Left to itself, ccache hashes what one pass of nvcc's preprocessor gives, and so misses an edit that only
// the host or one architecture sees. With a list of dependencies it hashes those files whole.
std::optional<Words> cacheable(Words command) {
  if (!name_of(command.front()).starts_with("nvcc")) return command;
  for (std::string& word : command) {  // ccache knows only the short spellings
    if (word == "--generate-dependencies-with-compile") word = "-MD";
    if (word == "--generate-nonsystem-dependencies-with-compile") word = "-MMD";
    if (word == "--dependency-output") word = "-MF";
  }
  if (has(command, "-MD") || has(command, "-MMD")) return command;
  if (!makes_an_object(command)) return std::nullopt;
  command.emplace_back("-MD");
  return command;
}

std::optional<Words> listing_command(const Words& command) {
  const Words name_an_output{"-o", "-MF", "-MT", "-MQ"};
  const Words ask_for_an_output{"-c", "-MD", "-MMD", "-MP"};
  Words listing{command.front(), "-M"};
  for (std::size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command[i];
    if (spoils_a_listing(word, command[i - 1])) return std::nullopt;
    if (!has(name_an_output, word) && !has(name_an_output, command[i - 1]) && !has(ask_for_an_output, word))
      listing.push_back(word);
  }
  return listing;
}

Words files_in_rule(const std::string& rule) {
  const std::string space_in_name(1, '\0');
  std::istringstream names(replace_all(rule.substr(rule.find(':') + 1), "\\ ", space_in_name));
  Words files;
  for (std::string name; names >> name;) {
    if (name != "\\") files.push_back(replace_all(name, space_in_name, " "));
  }
  return files;
}

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace culprit::launcher
