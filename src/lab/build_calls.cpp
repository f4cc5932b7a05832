#include "lab/build_calls.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>

#include "base/text.hpp"
#include "lab/build_files.hpp"
#include "lab/environment.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr auto build_mark = "/@build";

void add_words_of(const fs::path& response_file, std::vector<std::string>& words) {
  if (!is_file(response_file)) return;
  const auto text = read_file(response_file);
  const boost::escaped_list_separator<char> shell_like("\\", " \t\r\n", "\"'");
  try {
    std::ranges::copy_if(boost::tokenizer(text, shell_like), std::back_inserter(words), &std::string::size);
  } catch (const boost::escaped_list_error&) {
    // The probes then fail, which costs only their hints.
  }
}

std::vector<std::string> spelt_out(const std::vector<std::string>& arguments, const fs::path& folder) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& word = arguments[i];
    if ((word == "--options-file" || word == "-optf") && i + 1 < arguments.size()) {
      add_words_of(folder / arguments[++i], words);
    } else if (word.starts_with('@') || word.starts_with("--options-file=")) {
      add_words_of(folder / word.substr(word.find_first_of("@=") + 1), words);
    } else if (i > 0 || fs::path(word).filename() != "ccache") {
      words.push_back(word);
    }
  }
  return words;
}

Call read_call(const fs::path& note, const HeldBuild& build) {
  std::istringstream words(read_file(note));
  Call call;
  std::getline(words, call.folder, '\0');
  for (std::string word; std::getline(words, word, '\0') && !word.empty();)
    call.variables[word.substr(0, word.find('='))] = marked(word.substr(word.find('=') + 1), build);
  for (std::string word; std::getline(words, word, '\0');) call.arguments.push_back(word);
  call.arguments = spelt_out(call.arguments, call.folder);
  for (auto& word : call.arguments) word = marked(std::move(word), build);
  call.folder = marked(call.folder, build);
  const Seconds ended = std::chrono::file_clock::to_sys(fs::last_write_time(note)).time_since_epoch();
  call.elapsed = std::max(Seconds(0), ended - Seconds(std::strtod(note.filename().c_str(), nullptr)));
  return call;
}

bool is_a_trial(const Call& call) {
  const auto mentions = [&](const std::string& text) {
    const auto holds_it = [&](const std::string& word) { return word.find(text) != std::string::npos; };
    return holds_it(call.folder) || std::ranges::any_of(call.arguments, holds_it);
  };
  const auto only_asks = [](const std::string& word) { return word == "--version" || word == "-t"; };
  if (!call.is_of_a_compiler() && std::ranges::any_of(call.arguments, only_asks)) return true;
  return std::ranges::any_of(std::array{"/CMakeScratch", "/CMakeTmp", "/CompilerId", "meson-private"},
                             mentions);
}

}  // namespace

bool Call::is_of_a_compiler() const {
  return !program().ends_with("make") && !program().starts_with("ninja");
}

std::string Call::path_of(const std::string& argument) const {
  return (fs::path(folder) / argument).lexically_normal();
}

std::string Call::output() const {
  const auto flag = std::ranges::find_if(
      arguments, [](const auto& word) { return word == "-o" || word == "--output-file"; });
  return arguments.end() - flag >= 2 ? path_of(flag[1]) : "";
}

void note_calls(const HeldBuild& build, process::Environment& environment) {
  if (!preload("libculprit_build_hook.so", environment)) return;
  make_folders(build.calls_folder());
  environment["CULPRIT_CALLS"] = build.calls_folder();
}

std::vector<Call> calls_of(const HeldBuild& build) {
  std::error_code missing;
  std::vector<Call> calls;
  for (const auto& note : std::set<fs::path>{fs::directory_iterator(build.calls_folder(), missing), {}}) {
    if (auto call = read_call(note, build); !call.arguments.empty() && !is_a_trial(call))
      calls.push_back(std::move(call));
  }
  return calls;
}

std::string marked(std::string text, const HeldBuild& build) {
  if (text.find('/') == std::string::npos) return text;
  boost::replace_all(text, real_path(build.entry.folder).native(), build_mark);
  boost::replace_all(text, build.entry.folder.native(), build_mark);
  return text;
}

std::string placed(std::string text, const fs::path& folder) {
  boost::replace_all(text, build_mark, folder.native());
  return text;
}

}  // namespace culprit::lab
