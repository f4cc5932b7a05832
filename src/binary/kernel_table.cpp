#include "binary/kernel_table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "binary/images.hpp"
#include "binary/names.hpp"

namespace culprit::binary {
namespace {

bool is_selected(const std::string& name, const std::vector<std::string>& globs) {
  if (selected_by(globs, name)) return true;
  const auto brief = short_name(name), family = family_of(brief);
  const auto qualified = name.substr(0, name.find(family + (brief == family ? "(" : "<")) + family.size());
  return std::ranges::any_of(
      std::array{brief, family, qualified.substr(qualified.starts_with("void ") ? 5 : 0)},
      [&](const auto& spelling) { return selected_by(globs, spelling); });
}

}  // namespace

BuiltKernels kernels_in(const std::vector<std::filesystem::path>& files) {
  BuiltKernels built;
  std::vector<Function> unlinked;
  for (const auto& file : files) {
    for_each_image(file, [&](const Image& image) {
      built.has_lone_ptx = built.has_lone_ptx || image.kind == Image::Kind::lone_ptx;
      if (image.kind == Image::Kind::cubin)
        append(image.is_linked ? built.functions : unlinked, functions_in(image.bytes));
    });
  }
  std::set<std::string> linked;
  for (const auto& function : built.functions) linked.insert(function.name);
  std::erase_if(unlinked, [&](const Function& function) { return linked.contains(function.name); });
  append(built.functions, std::move(unlinked));
  return built;
}

std::vector<Kernel> tabulate(const std::vector<Function>& functions, const std::vector<std::string>& globs) {
  std::map<std::string, std::vector<Function>> by_name;
  for (const auto& function : functions) by_name[function.name].push_back(function);
  std::vector<Kernel> kernels;
  for (const auto& [name, all] : by_name) {
    if (!is_selected(name, globs)) continue;
    const auto newest = std::ranges::max(all, {}, [](const Function& one) {
      return std::tie(one.architecture, one.code.instructions, one.code.fingerprint);
    });
    kernels.emplace_back(Kernel{name, newest.code}).code.fingerprint = joint_fingerprint(all);
  }
  return kernels;
}

std::vector<KernelChange> compare(const std::vector<Kernel>& before, const std::vector<Kernel>& after) {
  using Sides = std::array<std::vector<Kernel>, 2>;
  using Key = std::string (*)(const Kernel&);
  Sides left{before, after};
  std::vector<KernelChange> changes;
  constexpr std::array<Key, 4> keys{
      [](const Kernel& one) { return one.name; }, [](const Kernel& one) { return versionless(one.name); },
      [](const Kernel& one) { return short_name(one.name); },
      // A lambda's name holds the signature of the host function around it.
      [](const Kernel& one) { return family_of(short_name(one.name)) + one.code.fingerprint; }};
  for (const Key key : keys) {
    std::map<std::string, Sides> groups;
    for (const std::size_t side : {0, 1}) {
      for (auto& kernel : std::exchange(left[side], {}))
        groups[key(kernel)][side].push_back(std::move(kernel));
    }
    for (const auto& [shared, group] : groups) {
      if (group[0].size() != 1 || group[1].size() != 1) {
        for (const std::size_t side : {0, 1}) append(left[side], group[side]);
        continue;
      }
      const auto &old_code = group[0][0].code, &new_code = group[1][0].code;
      changes.push_back(
          {group[1][0].name,
           old_code.fingerprint == new_code.fingerprint ? KernelStatus::same : KernelStatus::changed,
           old_code, new_code});
    }
  }
  for (const auto& [name, code] : left[0]) changes.push_back({name, KernelStatus::removed, code, {}});
  for (const auto& [name, code] : left[1]) changes.push_back({name, KernelStatus::added, {}, code});
  std::ranges::sort(changes, {}, [](const KernelChange& one) { return std::tie(one.status, one.name); });
  return changes;
}

}  // namespace culprit::binary
