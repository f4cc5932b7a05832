#include "engine/guidance.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "db/hints.hpp"

namespace culprit::engine {

Guidance::Guidance(Workspace& workspace, Job& job, std::string stage, const Range& range,
                   bisect::Search& search)
    : workspace_(workspace), job_(job), stage_(std::move(stage)), range_(range), search_(search) {
  auto stored = db::hints_of(workspace.database, job.id(), stage_);
  is_resumed_ = !stored.code.empty();
  if (!is_resumed_) return;
  Advice advice{std::vector<double>(range.revisions.size(), 1), std::move(stored.code)};
  for (const auto& [node, factor] : stored.factors) advice.factors.at(node) = factor;
  apply(advice);
}

bool Guidance::take(const std::optional<Advice>& advice) {
  if (!advice) return false;
  db::StageHints stored{advice->code};
  for (std::size_t node = 0; node < advice->factors.size(); ++node) {
    if (advice->factors[node] != 1) stored.factors[node] = advice->factors[node];
  }
  db::set_hints(workspace_.database, job_.id(), stage_, stored);
  apply(*advice);
  return true;
}

void Guidance::apply(const Advice& advice) {
  constexpr std::size_t most_named = 5;
  constexpr double least_chance = 0.02;
  const auto& graph = range_.graph;
  std::vector<double> priors;
  for (std::size_t node = 0; node < graph.nodes.size(); ++node)
    priors.push_back(graph.nodes[node].prior * advice.factors[node]);
  search_.reweigh(priors);

  Nodes nodes(graph.bad() - graph.good);
  std::iota(nodes.begin(), nodes.end(), graph.good + 1);
  double total = 0;
  for (const auto node : nodes) total += priors[node];
  std::erase_if(nodes,
                [&](auto node) { return advice.factors[node] == 1 || priors[node] < least_chance * total; });
  std::ranges::stable_sort(nodes, std::greater{}, [&](auto node) { return priors[node]; });
  nodes.resize(std::min(nodes.size(), most_named));
  hints_ = {advice.code};
  for (const auto node : nodes) {
    const auto& commit = range_.revisions[node].commit;
    hints_->likeliest.push_back({commit, workspace_.repository.commit(commit).subject, priors[node] / total});
  }
  workspace_.events(*hints_);
}

std::optional<Hints> Guidance::account(const std::vector<Point>& measured) const {
  auto hints = hints_;
  if (!hints) return hints;
  hints->builds = std::max(0L, std::ssize(measured) - 2);
  hints->builds_without = std::bit_width(range_.graph.bad() - range_.graph.good - 1);
  return hints;
}

}  // namespace culprit::engine
