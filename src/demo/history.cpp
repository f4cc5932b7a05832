#include "demo/history.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "demo/changes.hpp"

namespace culprit::demo {
namespace {

using Files = std::map<std::string, std::string>;

// Returns whether the edit found its place.
bool edit_text(std::string& text, const Edit& edit) {
  if (edit.before.empty()) {
    text += edit.after;
    return true;
  }
  std::size_t place = text.find(edit.before);
  if (place == std::string::npos) return false;
  for (; place != std::string::npos; place = text.find(edit.before, place + edit.after.size())) {
    text.replace(place, edit.before.size(), edit.after);
  }
  return true;
}

Step take_step(Files& tree, const Change& change) {
  Step step{.subject = std::string(change.subject)};
  for (const Edit& edit : change.edits) {
    const std::string path(edit.path);
    if (!edit_text(tree[path], edit)) {
      throw Error(fmt::format("the demo's commit \"{}\" no longer applies to {}", change.subject, path),
                  "bring its edit in src/demo/ into line with that file");
    }
    step.files[path] = tree[path];
  }
  return step;
}

std::vector<std::string> all_kinds() {
  std::vector<std::string> kinds;
  for (const Plant& plant : plants()) {
    if (!plant.is_fix) kinds.emplace_back(plant.kind);
  }
  return kinds;
}

}  // namespace

std::string_view name_of(Backend backend) { return backend == Backend::cuda ? "cuda" : "host"; }

std::set<std::string> parse_kinds(const std::vector<std::string>& names) {
  const std::vector<std::string> known = all_kinds();
  std::set<std::string> kinds;
  for (const std::string& name : names) {
    if (name == "all") {
      kinds.insert(known.begin(), known.end());
    } else if (std::ranges::count(known, name) != 0) {
      kinds.insert(name);
    } else if (name != "none") {
      throw Error(fmt::format("the demo has no slowdown called \"{}\"", name),
                  fmt::format("plant {}, all or none", join(known, ", ")));
    }
  }
  if (!kinds.empty() && std::ranges::count(names, "none") != 0) {
    throw Error("--plant names both none and a slowdown", "leave one of them out");
  }
  return kinds;
}

std::vector<Step> history(Backend backend, const std::set<std::string>& kinds) {
  Files tree;
  for (const EmbeddedFile& file : library_sources()) tree.emplace(file.path, file.content);
  std::vector<Step> steps = {{.subject = "Release 1.0", .files = tree}};

  for (std::size_t position = 0; position < innocent_changes().size(); ++position) {
    for (const Plant& plant : plants()) {
      if (plant.position != position || !kinds.contains(std::string(plant.kind))) continue;
      const Plant::Version& version = backend == Backend::cuda ? plant.cuda : plant.host;
      steps.push_back(take_step(tree, version.change));
      steps.back().planted = {.kind = std::string(plant.kind),
                              .subject = steps.back().subject,
                              .case_name = std::string(plant.case_name),
                              .direction = plant.is_fix ? Direction::improvement : Direction::regression,
                              .effect = std::string(version.effect)};
    }
    steps.push_back(take_step(tree, innocent_changes()[position]));
  }
  return steps;
}

}  // namespace culprit::demo
