#include "lab/case_names.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.hpp"

namespace culprit::lab {
namespace {

constexpr auto commit_placeholder = "<commit>";

std::string with_replaced(std::string name, const std::string& text, const std::string& replacement) {
  for (auto at = name.find(text); at != std::string::npos; at = name.find(text, at + replacement.size()))
    name.replace(at, text.size(), replacement);
  return name;
}

void replace_in_names(Run& run, const std::string& text, const std::string& replacement) {
  const auto replace = [&](std::string& name) { name = with_replaced(std::move(name), text, replacement); };
  for (auto& reading : run.readings) replace(reading.case_name);
  for (auto& note : run.notes) {
    replace(note.case_name);
    replace(note.text);
  }
}

// For a folder beside the checkout: by its whole path, or by one from a folder above both, as pytest writes
// it.
void replace_folder_in_names(Run& run, const std::filesystem::path& folder,
                             const std::filesystem::path& checkout, const std::string& replacement) {
  if (folder.empty()) return;
  replace_in_names(run, folder, replacement);
  std::filesystem::path above;
  for (const auto& part : std::ranges::subrange(folder.begin(), std::ranges::mismatch(folder, checkout).in1))
    replace_in_names(run, folder.lexically_relative(above /= part), replacement);
}

void rename_cases(Run& run, const std::function<std::string(const std::string&)>& new_name) {
  std::vector<std::string*> names;
  for (auto& reading : run.readings) names.push_back(&reading.case_name);
  for (auto& note : run.notes) names.push_back(&note.case_name);
  std::map<std::string, std::string> renamed;
  std::set<std::string> taken;
  for (const auto* name : names) taken.insert(*name);
  for (const auto* name : names) {
    const auto [entry, is_new] = renamed.try_emplace(*name, *name);
    const auto wanted = is_new ? new_name(*name) : *name;
    if (wanted == *name) continue;
    entry->second = wanted;
    for (int twin = 2; !taken.insert(entry->second).second; ++twin)
      entry->second = fmt::format("{} #{}", wanted, twin);
  }
  for (auto& note : run.notes) {
    if (note.is_sentence() && !note.case_name.empty())
      note.text = with_replaced(note.text, note.case_name, renamed.at(note.case_name));
  }
  for (auto* name : names) *name = renamed.at(*name);
}

// What the command spells out is the same in every run, whatever it looks like.
std::string without_temps_and_addresses(const std::string& original, const std::string& command) {
  // As mktemp, Python's tempfile and pytest's tmp_path name them.
  static const RE2 temp(R"(\b(tmp\.[A-Za-z0-9]{10})\b|/(tmp[a-z0-9_]{8})\b|/pytest-of-[^/]+/(pytest-\d+)\b)");
  // Where Linux puts heaps, libraries and stacks on x86-64 and on Arm. Sizes are shorter.
  static const RE2 address(R"((?i)(0x0*((?:[5-7][0-9a-f]{2}|aaa|fff)[0-9a-f]{9}))(?:[^0-9a-f]|$))");
  auto name = original;
  re2::StringPiece rest(original);
  for (std::string shell, python, pytest; RE2::FindAndConsume(&rest, temp, &shell, &python, &pytest);) {
    const auto word = join({shell, python, pytest}, "");
    if (command.find(word) == std::string::npos) name = with_replaced(name, word, "<temp>");
  }
  rest = original;
  for (std::string word, digits; RE2::FindAndConsume(&rest, address, &word, &digits);) {
    const bool is_mask = std::set<char>(digits.begin(), digits.end()).size() <= 2;
    if (!is_mask && command.find(word) == std::string::npos) name = with_replaced(name, word, "<address>");
  }
  return name;
}

}  // namespace

bool has_placeholder(const std::string& case_name) {
  static const RE2 placeholder("<(commit|temp|address)>");
  return RE2::PartialMatch(case_name, placeholder);
}

const std::vector<git::Tag>& CaseNames::tags() {
  if (!tags_) {
    tags_ = repository_.tags();
    std::ranges::stable_sort(*tags_, std::greater{}, [](const git::Tag& tag) { return tag.name.size(); });
  }
  return *tags_;
}

std::string CaseNames::without_commit(std::string name, const std::string& commit) {
  const auto shortest = short_hash(commit);
  if (name.find(shortest) == std::string::npos) return name;
  for (auto size = commit.size(); size >= shortest.size(); --size)
    name = with_replaced(std::move(name), commit.substr(0, size), commit_placeholder);
  static const RE2 distance(R"(-\d+-g<commit>)");
  static const RE2 version(R"(v?\d+(\.\d+)+(-\d+-g|\.(dev|post)\d+\+g)<commit>)");
  if (std::string described; RE2::Extract(name, distance, "\\0", &described)) {
    for (const auto& tag : tags())
      name = with_replaced(std::move(name), tag.name + described, commit_placeholder);
  }
  RE2::GlobalReplace(&name, version, commit_placeholder);
  name = with_replaced(std::move(name), "<commit>-dirty", commit_placeholder);
  with_commit_.insert(name);
  return name;
}

void CaseNames::steady(Run& run, const HeldBuild& build, const std::string& command) {
  const auto& commit = build.request.revision.commit;
  replace_in_names(run, build.prefix(), "$CULPRIT_PREFIX");
  replace_in_names(run, build.checkout(), ".");
  replace_folder_in_names(run, suite_.copy.folder, build.checkout(), "$CULPRIT_SUITE");
  replace_folder_in_names(run, suite_.pinned.folder, build.checkout(), "$CULPRIT_PINNED");
  replace_in_names(run, commit, "$CULPRIT_COMMIT");
  rename_cases(run, [&](const std::string& name) {
    auto steadier = without_temps_and_addresses(name, command);
    for (const auto& hash : {commit, build.built_from}) {
      if (command.find(short_hash(hash)) == std::string::npos)
        steadier = without_commit(std::move(steadier), hash);
    }
    return steadier;
  });
}

void CaseNames::steady_tags(Run& run, const HeldBuild& build) {
  if (with_commit_.empty()) return;
  for (const auto& tag : tags()) {
    if (tag.commit != build.request.revision.commit && tag.commit != build.built_from) continue;
    rename_cases(run, [&](const std::string& name) {
      const auto described = with_replaced(name, tag.name, commit_placeholder);
      return with_commit_.contains(described) ? described : name;
    });
  }
}

}  // namespace culprit::lab
