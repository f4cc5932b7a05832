// Between two builds whose compiler calls give each other's kernels, every commit is probed that changes a
// file which those calls read. Between any others, a commit is built.
#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "binary/kernel_table.hpp"
#include "investigate/axes/commit_range.hpp"
#include "investigate/hints/touches.hpp"
#include "investigate/kernels/built_revision.hpp"
#include "investigate/kernels/kernels.hpp"

namespace culprit::investigate {
namespace {

using bisect::NodeId;
using KernelTable = std::vector<Kernel>;

constexpr lab::ProbeTarget as_it_is_built{.with_lines = false};

std::vector<KernelChange> differences(const KernelTable& before, const KernelTable& after) {
  auto changes = binary::compare(before, after);
  std::erase_if(changes, [](const KernelChange& change) { return change.status == KernelStatus::same; });
  return changes;
}

class KernelsAlong {
 public:
  KernelsAlong(engine::Workspace& workspace, engine::Job& job, const engine::Range& range,
               const std::vector<std::string>& globs)
      : workspace_(workspace), job_(job), range_(range), globs_(globs) {}

  void read_all(const std::vector<BuiltRevision>& ends) {
    const auto good = learn(range_.graph.good, ends[0]), bad = learn(range_.graph.bad(), ends[1]);
    engine::Nodes boundary(range_.graph.good);
    std::iota(boundary.begin(), boundary.end(), 0);
    settle(boundary, good);
    read_between(good, bad);
  }

  void tell(KernelHistory& result) {
    std::vector<Revision> unread;
    for (auto node = range_.graph.good + 1; node <= range_.graph.bad(); ++node) {
      if (!table_at(node)) unread.push_back(range_.revisions[node]);
      const auto& commit = range_.revisions[node].commit;
      for (auto& change : changes_at(node))
        result.changes.push_back({commit, workspace_.repository.commit(commit).subject, std::move(change)});
    }
    if (!unread.empty()) result.caveats.emplace_back(Caveat::kernels_unread, unread);
    // One alone cannot change a flag and change it back.
    if (unbuilt_flag_changes_ > 1)
      result.caveats.emplace_back(Caveat::flags_unseen, count_of(unbuilt_flag_changes_, "commit"));
  }

 private:
  struct Recipe {
    NodeId node = 0;
    std::vector<lab::Unit> units;  // that hold the kernels
    std::vector<std::set<std::string>> inputs;
    bool generates = false;  // they read a file that the build made
    bool is_true = false;    // they give the very kernels of the build, which linked device code does not
  };

  // Commits that differ only in prose have the same kernels.
  [[nodiscard]] std::optional<KernelTable>& table_at(NodeId node) { return tables_[code_[node]]; }

  [[nodiscard]] Recipe learn(NodeId node, const BuiltRevision& built) {
    table_at(node) = built.kernels;
    std::vector<std::string> names;
    for (const auto& kernel : built.kernels) names.push_back(kernel.name);
    std::vector<lab::ProbeRequest> requests;
    if (workspace_.config.hints && !names.empty()) {
      for (auto& unit : lab::units_that_may_define(names, lab::units_of(built.build)))
        requests.push_back({range_.revisions[node].commit, {std::move(unit)}, as_it_is_built});
    }
    const auto probes = job_.runner().probe(requests);
    Recipe recipe{node};
    std::vector<binary::Function> functions;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      if (!probes[i].functions || binary::tabulate(*probes[i].functions, globs_).empty()) continue;
      append(functions, *probes[i].functions);
      recipe.units.emplace_back(requests[i].units.front()).read = probes[i].read;
      recipe.inputs.push_back(probes[i].inputs);
      recipe.generates = recipe.generates || probes[i].reads_a_made_file;
    }
    recipe.is_true =
        workspace_.config.hints && differences(built.kernels, binary::tabulate(functions, globs_)).empty();
    return recipe;
  }

  // One probe for each version of the unit's inputs. A probe may read files that no other did, and then those
  // count too.
  [[nodiscard]] std::map<NodeId, lab::Probe> probe_unit(const engine::Nodes& nodes, const lab::Unit& unit,
                                                        std::set<std::string> inputs) {
    std::map<NodeId, lab::Probe> probed;
    while (true) {
      const auto contents = contents_along(workspace_.repository, range_, just(inputs));
      std::map<std::string, NodeId> first;
      for (const auto& [node, probe] : probed) first.emplace(contents[node], node);
      engine::Nodes wanted;
      std::vector<lab::ProbeRequest> requests;
      for (const auto node : nodes) {
        if (!first.emplace(contents[node], node).second) continue;
        wanted.push_back(node);
        requests.push_back({range_.revisions[node].commit, {unit}, as_it_is_built});
      }
      if (wanted.empty()) {
        for (const auto node : nodes) probed.emplace(node, probed.at(first.at(contents[node])));
        return probed;
      }
      auto probes = job_.runner().probe(requests);
      for (std::size_t i = 0; i < probes.size(); ++i) {
        inputs.merge(probes[i].inputs);
        probed[wanted[i]] = {std::move(probes[i].functions)};
      }
      job_.checkpoint();
    }
  }

  // Of those nodes at which every unit compiles.
  [[nodiscard]] std::map<NodeId, KernelTable> probe(const engine::Nodes& nodes, const Recipe& recipe) {
    std::map<NodeId, std::vector<binary::Function>> functions;
    for (const auto node : nodes) functions[node];
    for (std::size_t i = 0; i < recipe.units.size(); ++i) {
      for (const auto& [node, probe] : probe_unit(nodes, recipe.units[i], recipe.inputs[i])) {
        if (!probe.functions) functions.erase(node);
        if (functions.contains(node)) append(functions.at(node), *probe.functions);
      }
    }
    std::map<NodeId, KernelTable> tables;
    for (const auto& [node, all] : functions) tables[node] = binary::tabulate(all, globs_);
    return tables;
  }

  [[nodiscard]] bool gives_kernels_of(const Recipe& recipe, NodeId node) {
    if (!recipe.is_true) return false;
    const auto tables = probe({node}, recipe);
    return !tables.empty() && differences(tables.at(node), *table_at(node)).empty();
  }

  // By probes, and where those fail, by builds.
  void settle(const engine::Nodes& nodes, const Recipe& recipe) {
    for (auto& [node, table] : recipe.is_true ? probe(nodes, recipe) : std::map<NodeId, KernelTable>()) {
      if (!table_at(node)) table_at(node) = std::move(table);
    }
    for (const auto node : nodes) {
      if (is_open(node)) std::ignore = build(node);
    }
  }

  [[nodiscard]] bool is_open(NodeId node) { return !table_at(node) && !broken_.contains(code_[node]); }

  [[nodiscard]] std::optional<BuiltRevision> build(NodeId node) {
    auto built = build_and_read(workspace_, job_, {range_.revisions[node]}, globs_).front();
    if (built) table_at(node) = built->kernels;
    if (!built) broken_.insert(code_[node]);
    return built;
  }

  // Flags change where the build's own files do, so the first choice is such a commit, or the one before it.
  [[nodiscard]] NodeId middle_of(const engine::Nodes& open) const {
    engine::Nodes likely;
    std::ranges::copy_if(open, std::back_inserter(likely),
                         [&](NodeId node) { return flag_changes_[node] + flag_changes_[node + 1] > 0; });
    const auto& among = likely.empty() ? open : likely;
    return among[among.size() / 2];
  }

  // Whether it declares one that the globs match, in a file which no probe would read.
  [[nodiscard]] bool may_add_a_kernel(NodeId node, const Recipe& recipe) {
    static const RE2 bounds(R"(__launch_bounds__\s*\([^)]*\))", RE2::Latin1),
        declaration(R"(__global__[^(;]*?(\w+)\s*\()", RE2::Latin1);
    const auto [known, is_new] = declaring_files_.try_emplace(node);
    for (const auto& hunk :
         is_new ? workspace_.repository.hunks("", range_.revisions[node].commit) : std::vector<git::Hunk>()) {
      auto text = hunk.added;
      RE2::GlobalReplace(&text, bounds, "");
      re2::StringPiece rest(text);
      for (std::string name; RE2::FindAndConsume(&rest, declaration, &name);) {
        if (selected_by(globs_, name)) known->second.insert(hunk.path);
      }
    }
    return std::ranges::any_of(known->second, [&](const std::string& file) {
      return std::ranges::none_of(recipe.inputs, [&](const auto& inputs) { return inputs.contains(file); });
    });
  }

  void read_between(const Recipe& first, const Recipe& last) {
    engine::Nodes open;
    for (auto node = first.node + 1; node < last.node; ++node) {
      if (is_open(node)) open.push_back(node);
    }
    if (open.empty()) return;
    const auto declaring =
        std::ranges::find_if(open, [&](NodeId node) { return may_add_a_kernel(node, last); });
    if (declaring == open.end() && gives_kernels_of(last, first.node) && gives_kernels_of(first, last.node)) {
      const auto& doubts = last.generates ? other_changes_ : flag_changes_;
      const auto changes = std::ranges::count_if(open, [&](NodeId node) { return doubts[node] > 0; });
      unbuilt_flag_changes_ += changes + doubts[last.node] > 1 ? changes : 0;
      return settle(open, last);
    }
    for (auto wanted = declaring == open.end() ? 0 : *declaring; !open.empty();
         std::erase_if(open, [&](NodeId node) { return !is_open(node); })) {
      const auto node = wanted > 0 ? std::exchange(wanted, 0) : middle_of(open);
      if (const auto built = build(node)) {
        const auto middle = learn(node, *built);
        read_between(first, middle);
        return read_between(middle, last);
      }
    }
  }

  // One that did not build is taken to have its first parent's.
  [[nodiscard]] const KernelTable& nearest_table(NodeId node) {
    while (!table_at(node))
      node = node > range_.graph.good ? range_.graph.nodes[node].parents.front() : range_.graph.good;
    return *table_at(node);
  }

  // A merge changes only what it has from none of its parents.
  [[nodiscard]] std::vector<KernelChange> changes_at(NodeId node) {
    if (!table_at(node)) return {};
    const auto& parents = range_.graph.nodes[node].parents;
    auto changes = differences(nearest_table(parents.front()), *table_at(node));
    for (std::size_t i = 1; i < parents.size(); ++i) {
      const auto others = differences(nearest_table(parents[i]), *table_at(node));
      std::erase_if(changes, [&](const auto& change) {
        return std::ranges::count(others, change.name, &KernelChange::name) == 0;
      });
    }
    return changes;
  }

  engine::Workspace& workspace_;
  engine::Job& job_;
  const engine::Range& range_;
  const std::vector<std::string>& globs_;
  const std::vector<std::string> code_ =
      contents_along(workspace_.repository, range_, {":!*.md", ":!*.rst", ":!*.png", ":!*.svg", ":!*.jpg"});
  const std::vector<double> flag_changes_ =
      touches(range_.graph, contents_along(workspace_.repository, range_, build_files()));
  const std::vector<double> other_changes_ =
      touches(range_.graph, contents_along(workspace_.repository, range_,
                                           {":!*.md", ":!*.rst", ":!*.c", ":!*.cc", ":!*.cpp", ":!*.cu",
                                            ":!*.h", ":!*.hpp", ":!*.cuh"}));
  std::map<NodeId, std::set<std::string>> declaring_files_;
  std::map<std::string, std::optional<KernelTable>> tables_;  // by code
  std::set<std::string> broken_;                              // likewise
  long unbuilt_flag_changes_ = 0;
};

}  // namespace

KernelHistory kernel_history(engine::Workspace& workspace, const KernelsRequest& request) {
  const auto [before, after] = workspace.resolve_ends(request.before);
  if (workspace.repository.is_ancestor(after.commit, before.commit))
    throw Error(fmt::format("{} holds no commit", request.before), "write a range as OLD..NEW");
  const auto range = whole_range(workspace.repository, before, after, {});
  engine::Job job(
      workspace, "kernels",
      {before.commit, before.toolchain, "..", after.commit, after.toolchain, join(request.globs, "\n")});
  workspace.events(Message{
      fmt::format("Reading the kernels of {}, {}", request.before, count_of(range.points, "commit"))});
  const auto ends = build_ends(workspace, job, {before, after}, request.globs);
  KernelHistory result{.before = before, .after = after, .commits = range.points};
  for (const auto& built : ends) append_new(result.caveats, built.caveats);
  KernelsAlong kernels(workspace, job, range, request.globs);
  kernels.read_all(ends);
  kernels.tell(result);
  job.conclude(result, true);
  return result;
}

}  // namespace culprit::investigate
