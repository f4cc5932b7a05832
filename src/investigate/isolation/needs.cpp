#include "investigate/isolation/needs.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <utility>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.hpp"

namespace culprit::investigate {
namespace {

// How many more brackets and conditionals it leaves open than the lines that it replaces did.
long opened_by(const git::Hunk& hunk) {
  const auto balance = [](const std::string& text) {
    static const RE2 opens(R"(\s*#\s*if.*)", RE2::Latin1), closes(R"(\s*#\s*endif.*)", RE2::Latin1);
    long open = 0;
    for (const char c : text) open += (c == '{' || c == '(') - (c == '}' || c == ')');
    for (const auto line : split_lines(text))
      open += RE2::FullMatch(std::string(line), opens) - RE2::FullMatch(std::string(line), closes);
    return open;
  };
  return hunk.kind == git::Hunk::Kind::lines ? balance(hunk.added) - balance(hunk.removed) : 0;
}

// The lines that tell of a fault, without warnings, notes and echoed commands.
std::string errors_in(const std::string& complaint) {
  static const RE2 error(
      R"((?i)error\b|undefined|multiple definition|no such file|not found|no rule to|cannot find)",
      RE2::Latin1);
  static const RE2 echo(R"((?i)\s-(Werror|[co]\s)|\*\*\* \[|warning|ld returned)", RE2::Latin1);
  std::string errors;
  for (const auto view : split_lines(complaint)) {
    const std::string line(view);
    if (RE2::PartialMatch(line, error) && !RE2::PartialMatch(line, echo)) errors += line + "\n";
  }
  return errors;
}

// The words that stand in quotes, or are named as a missing file or symbol.
std::set<std::string> names_in(const std::string& errors) {
  static const RE2 quoted(
      R"((?:['"`]|\xe2\x80\x98)([^'"`\n\xe2]+)(?:['"]|\xe2\x80\x99)|([\w./-]+): No such file|)"
      R"((?:undefined symbol:|Cannot find source file:)\s*(\S+)|([\w./-]+): not found)",
      RE2::Latin1);
  static const RE2 word(R"(([A-Za-z_]\w*))");
  static const RE2 too_common(
      "c|cc|cpp|cu|cuh|h|hpp|o|py|so|std|int|long|short|char|bool|void|float|double|auto|const|"
      "unsigned|struct|class|static|inline|size_t|src|include|made");
  std::set<std::string> names;
  re2::StringPiece rest(errors);
  for (std::string a, b, c, d; RE2::FindAndConsume(&rest, quoted, &a, &b, &c, &d);) {
    const auto phrase = a + b + c + d;
    // Of a path only its file counts, and of a signature only what comes before its parameters.
    const auto core = std::filesystem::path(phrase.substr(0, phrase.find('('))).filename().string();
    re2::StringPiece words(core);
    for (std::string name; RE2::FindAndConsume(&words, word, &name);) {
      if (!RE2::FullMatch(name, too_common)) names.insert(name);
    }
  }
  return names;
}

bool is_file_named(const git::Hunk& hunk, const std::string& name) {
  return hunk.kind != git::Hunk::Kind::lines && (std::filesystem::path(hunk.path).stem() == name ||
                                                 std::filesystem::path(hunk.old_path).stem() == name);
}

// Whether it brings in a file of that name, or a line that looks like its definition or declaration.
bool defines(const git::Hunk& hunk, const std::string& name) {
  static const RE2 call(R"(\b(return|else|new|throw|await|yield|and|or|not|if|while|in)\b.*)", RE2::Latin1);
  const RE2 definition(
      fmt::format(R"((?m)^\s*((#\s*define|def|class|struct|enum|using|import)\s+{0}\b|{0}\s*=[^=]|)"
                  R"(([\w:<>,]+[ \t*&]+)+{0}\s*[(=;\[{{]))",
                  name),
      RE2::Latin1);
  auto text = hunk.added;
  RE2::GlobalReplace(&text, call, "");
  return is_file_named(hunk, name) || RE2::PartialMatch(text, definition);
}

}  // namespace

Mix joined(Mix one, const Mix& other) {
  one.insert(other.begin(), other.end());
  return one;
}

Mix joined(Mix base, std::span<const Mix> steps) {
  for (const auto& step : steps) base.insert(step.begin(), step.end());
  return base;
}

Mix without(Mix mix, const Mix& other) {
  std::erase_if(mix, [&](std::size_t hunk) { return other.contains(hunk); });
  return mix;
}

Needs::Needs(const std::vector<git::Hunk>& hunks) : hunks_(hunks), needs_(hunks.size()) {
  Mix unbalanced;
  long open = 0;
  for (std::size_t i = 0; i < hunks.size(); ++i) {
    if (i > 0 && hunks[i].path != hunks[i - 1].path) std::tie(unbalanced, open) = std::pair(Mix(), 0);
    if (opened_by(hunks[i]) == 0) continue;
    unbalanced.insert(i);
    if (open += opened_by(hunks[i]); open == 0) tie(std::exchange(unbalanced, {}));
  }
}

void Needs::add(const Mix& hunks, const Mix& needed) {
  for (const auto hunk : hunks) needs_[hunk].insert(needed.begin(), needed.end());
}

Mix Needs::mentioning(const std::string& name, const Mix& among) const {
  const RE2 word(R"(\b)" + name + R"(\b)", RE2::Latin1);
  Mix found;
  std::ranges::copy_if(among, std::inserter(found, found.end()), [&](std::size_t i) {
    return is_file_named(hunks_[i], name) || RE2::PartialMatch(hunks_[i].added, word) ||
           RE2::PartialMatch(hunks_[i].removed, word);
  });
  return found;
}

// What uses a new name needs its definition. What changes or removes a definition needs all that follows
// suit.
bool Needs::learn_of(const std::string& name, const Mix& present, const Mix& missing,
                     const std::string& errors) {
  const auto prefer = [](Mix& mix, const auto& is_better) {
    if (std::ranges::any_of(mix, is_better)) std::erase_if(mix, std::not_fn(is_better));
  };
  const auto is_definition = [&](std::size_t i) { return defines(hunks_[i], name); };
  const auto is_in_errors = [&](std::size_t i) {
    return errors.find(std::filesystem::path(hunks_[i].path).filename().string()) != std::string::npos;
  };
  auto users = mentioning(name, present), providers = mentioning(name, missing);
  if (std::ranges::any_of(providers, is_definition)) {
    prefer(providers, is_definition);
    prefer(users, is_in_errors);
  } else {
    prefer(users, [&](std::size_t i) {
      return is_definition(i) || !RE2::PartialMatch(hunks_[i].added, R"(\b)" + name + R"(\b)");
    });
  }
  bool is_new = false;
  for (const auto user : users) {
    for (const auto provider : providers) is_new = needs_[user].insert(provider).second || is_new;
  }
  return is_new;
}

bool Needs::learn(const Mix& broken, const Mix& working, const std::string& complaint) {
  const auto errors = errors_in(complaint);
  const auto missing = without(working, broken);
  // Later errors mostly follow from the first, and would tie hunks that have nothing to do with each other.
  return std::ranges::any_of(split_lines(errors), [&](std::string_view line) {
    bool is_new = false;
    for (const auto& name : names_in(std::string(line)))
      is_new = learn_of(name, broken, missing, errors) || is_new;
    return is_new;
  });
}

Mix Needs::with_needed(Mix mix, const Mix& among) const {
  for (std::vector open(mix.begin(), mix.end()); !open.empty();) {
    const auto& needed = needs_[open.back()];
    open.pop_back();
    std::ranges::copy_if(needed, std::back_inserter(open),
                         [&](auto one) { return among.contains(one) && mix.insert(one).second; });
  }
  return mix;
}

Mix Needs::with_dependents(Mix mix) const {
  for (std::size_t known = 0; std::exchange(known, mix.size()) < mix.size();) {
    for (std::size_t hunk = 0; hunk < needs_.size(); ++hunk) {
      if (std::ranges::any_of(needs_[hunk], [&](auto needed) { return mix.contains(needed); }))
        mix.insert(hunk);
    }
  }
  return mix;
}

std::vector<Mix> Needs::steps(const std::vector<std::size_t>& hunks) const {
  std::vector<Mix> steps;
  Mix left(hunks.begin(), hunks.end());
  for (const auto hunk : hunks) {
    while (left.contains(hunk)) {
      auto step = with_needed({hunk}, left);
      for (const auto needed : Mix(step)) {
        if (auto smaller = with_needed({needed}, left); smaller.size() < step.size())
          step = std::move(smaller);
      }
      for (const auto taken : step) left.erase(taken);
      steps.push_back(std::move(step));
    }
  }
  return steps;
}

}  // namespace culprit::investigate
