#include "investigate/hints/followed_code.hpp"

#include <algorithm>
#include <numeric>

#include "binary/names.hpp"
#include "investigate/hints/python_functions.hpp"
#include "investigate/hints/touches.hpp"
#include "lab/build_files.hpp"
#include "lab/source_files.hpp"

namespace culprit::investigate {
namespace {

// The chances are judgements. They choose what is built, and never who is blamed.

// That the culprit is where the code itself changes; that it touches the code's files, as a new launch shape
// does; and the latter if the code is the same at both ends.
constexpr double chance_in_code = 0.8, chance_in_files = 0.08, chance_in_files_alone = 0.5;
// That it touches the build's own files: with equal flags at both ends, with other flags, and once a probe
// has shown that those change the code.
constexpr double chance_in_flags = 0.02, chance_in_other_flags = 0.3, chance_in_telling_flags = 0.8;
// A file that the unit only includes, beside one that the code has lines in. In a large CUDA library, 257
// commits touched the former and 27 the latter.
constexpr double weight_of_an_include = 0.1;

void add_spread(std::vector<double>& chances, const std::vector<double>& weights, double chance) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t node = 0; total > 0 && node < weights.size(); ++node)
    chances[node] += chance * weights[node] / total;
}

// Whether the two are compiled alike: with the same options, and the same files of the builds' own making.
bool are_compiled_alike(const git::Repository& repository, const lab::Unit& one, const lab::Unit& other) {
  if (one.call.arguments != other.call.arguments) return false;
  const lab::SourceFiles sources(repository, one.build);
  const auto text_in = [](const lab::Unit& unit, const std::string& file) {
    const auto path = lab::placed(file, unit.build.entry.folder);
    return lab::is_file(path) ? lab::marked(read_file(path), unit.build) : "";
  };
  return std::ranges::all_of(one.read, [&](const std::string& file) {
    return sources.origin_of(lab::placed(file, one.build.entry.folder)) ||
           text_in(one, file) == text_in(other, file);
  });
}

// Of several objects that hold one template's instance, the quickest to compile.
std::vector<lab::Unit> candidates_for(const std::string& name, const std::vector<lab::Unit>& units,
                                      std::size_t most) {
  auto candidates = lab::units_that_may_define({name}, units);
  if (!candidates.empty() &&
      lab::is_file(lab::placed(candidates.front().object, candidates.front().build.entry.folder)))
    return {std::ranges::min(candidates, {}, &lab::Unit::probe_estimate)};
  candidates.resize(std::min(candidates.size(), most));
  return candidates;
}

// Up to `count` commits of the main line, evenly spaced between its ends.
std::vector<bisect::NodeId> spread_along(const bisect::Graph& graph, std::size_t count) {
  std::vector<bisect::NodeId> line, chosen;
  for (auto node = graph.bad(); (node = graph.nodes[node].parents.front()) > graph.good;)
    line.push_back(node);
  count = std::min(count, line.size());
  for (std::size_t cut = 1; cut <= count; ++cut)
    chosen.push_back(line[cut * (line.size() + 1) / (count + 1) - 1]);
  return chosen;
}

}  // namespace

FollowedCode::FollowedCode(const Investigation& investigation, const engine::Range& range,
                           const Builds& builds, CodeThatRan code)
    : workspace_(investigation.workspace),
      job_(investigation.job),
      range_(range),
      code_(std::move(code)),
      build_time_(builds.build),
      flags_chance_(chance_in_flags) {
  const auto first_probes =
      code_.kind == CodeThatRan::Kind::python ? Fingerprints() : compile_at_ends(builds);
  std::set<std::string> with_lines;
  for (const auto& [file, lines] : code_.lines) with_lines.insert(file);
  inputs_.insert(with_lines.begin(), with_lines.end());

  auto contents = contents_along(workspace_.repository, range, just(inputs_));
  file_weights_ = touches(range.graph, contents);
  flag_weights_ = touches(range.graph, contents_along(workspace_.repository, range, build_files()));
  const auto near = touches(range.graph, contents_along(workspace_.repository, range, just(with_lines)));
  std::vector<double> weights;
  for (std::size_t node = 0; node < near.size(); ++node) {
    weights.push_back(std::max(near[node], weight_of_an_include));
    file_weights_[node] *= weights.back();
  }
  const auto is_python = [](const std::string& file) { return file.ends_with(".py"); };
  if (!inputs_.empty() && std::ranges::all_of(inputs_, is_python))
    contents = definitions_along(workspace_.repository, range, contents, code_.lines, builds.nodes[0]);
  probing_.emplace(range.graph, std::move(contents), std::move(weights),
                   [this](const auto* before, const auto* after) { return gravity_of(before, after); });
  for (const auto& [node, fingerprint] : first_probes) probing_->record(node, fingerprint);
  for (const auto& [node, fingerprint] : own_fingerprints_) probing_->record(node, fingerprint);
}

FollowedCode::Fingerprints FollowedCode::compile_at_ends(const Builds& builds) {
  auto candidates = candidates_for(code_.name, builds.units[0], workspace_.executor->parallel_probes());
  if (candidates.empty()) return {};
  probe_time_ = candidates.front().probe_estimate();
  probes_ = bisect::probes_are_cheap(probe_time_.count(), build_time_.count());
  if (!probes_ && !code_.lines.empty()) return {};

  const lab::ProbeTarget target{code_.kind == CodeThatRan::Kind::kernel, code_.architecture};
  std::vector<lab::ProbeRequest> requests;
  for (const auto& unit : candidates)
    requests.push_back({unit.build.request.revision.commit, {unit}, target, {code_.name}});
  const auto file_name = [](const lab::Unit& unit) { return std::filesystem::path(unit.source).filename(); };
  auto twin = std::ranges::find(builds.units[1], candidates.front().source, &lab::Unit::source);
  if (twin == builds.units[1].end())
    twin = std::ranges::find(builds.units[1], file_name(candidates.front()), file_name);
  const bool has_twin = probes_ && twin != builds.units[1].end();
  if (has_twin) requests.push_back({twin->build.request.revision.commit, {*twin}, target, {code_.name}});
  const auto of_ends = requests.size(), width = workspace_.executor->parallel_probes();
  const auto between =
      spread_along(range_.graph, has_twin && candidates.size() == 1 && width > of_ends ? width - of_ends : 0);
  for (const auto node : between) requests.push_back({range_.revisions[node].commit, candidates, target});

  const auto probes = job_.runner().probe(requests, probes_);
  const auto take = [&](std::size_t index, bisect::NodeId node) {
    units_.push_back(requests[index].units.front());
    units_.back().read = probes[index].read;
    inputs_.insert(probes[index].inputs.begin(), probes[index].inputs.end());
    for (const auto& [file, lines] : probes[index].lines) code_.lines.try_emplace(file, lines);
    own_fingerprints_[node] = fingerprint_in(probes[index]).value();
  };
  const auto holder = std::ranges::find_if(
      probes, [&](const lab::Probe& one) { return !fingerprint_in(one).value_or("").empty(); });
  const auto index = static_cast<std::size_t>(holder - probes.begin());
  probes_ = probes_ && index < candidates.size();
  if (index >= candidates.size()) return {};
  take(index, builds.nodes[0]);
  if (index > 0 || twin == builds.units[1].end()) return {};
  if (has_twin && probes[candidates.size()].functions) take(candidates.size(), builds.nodes[1]);
  if (!are_compiled_alike(workspace_.repository, units_.front(), *twin)) {
    flags_chance_ = chance_in_other_flags;
    if (units_.size() == 2) end_to_probe_again_ = builds.nodes[1];
  }
  // These had none of the files that the build makes, so a failure says nothing of the commit.
  Fingerprints learnt;
  for (std::size_t i = 0; i < between.size() && !holder->reads_a_made_file; ++i) {
    if (const auto fingerprint = fingerprint_in(probes[of_ends + i])) learnt[between[i]] = *fingerprint;
  }
  return learnt;
}

// Empty if the unit does not hold the code at that revision.
std::optional<std::string> FollowedCode::fingerprint_in(const lab::Probe& probe) {
  if (!probe.functions) return {};
  const auto counterparts = binary::counterparts_of(code_.name, *probe.functions);
  auto fingerprint = binary::joint_fingerprint(counterparts);
  if (!counterparts.empty()) versions_[fingerprint] = counterparts.front().code;
  return fingerprint;
}

// Most changes of machine code cost nothing, and those mostly leave its size and its resources as they were.
double FollowedCode::gravity_of(const std::string* before, const std::string* after) const {
  constexpr double of_the_least_change = 0.03, of_an_unknown_change = 0.2;
  const auto is_known = [&](const std::string* one) { return one != nullptr && versions_.contains(*one); };
  if (!is_known(before) || !is_known(after)) return of_an_unknown_change;
  double weight = of_the_least_change;
  for (const auto figure : {&KernelCode::instructions, &KernelCode::registers, &KernelCode::local_bytes,
                            &KernelCode::shared_bytes}) {
    const auto [less, more] = std::minmax(versions_.at(*before).*figure, versions_.at(*after).*figure);
    weight += static_cast<double>(more - less) / static_cast<double>(std::max(more, 1L));
  }
  return weight;
}

bool FollowedCode::probe(const engine::Outlook& outlook) {
  bool made_any = false;
  while (probes_ && !workspace_.out_of_budget()) {
    const auto end = std::exchange(end_to_probe_again_, {});
    const auto width = std::max<std::size_t>(1, workspace_.executor->parallel_probes() - (end ? 1 : 0));
    auto nodes = probing_->next(
        outlook.suspects,
        {probe_time_.count(), width, (build_time_ + outlook.judge).count(), workspace_.config.jobs});
    if (end) nodes.push_back(*end);
    if (nodes.empty()) break;
    std::vector<lab::ProbeRequest> requests;
    for (const auto node : nodes)
      requests.push_back({range_.revisions[node].commit,
                          units_,
                          {code_.kind == CodeThatRan::Kind::kernel, code_.architecture}});
    const Stopwatch clock(workspace_.clock);
    const auto probes = job_.runner().probe(requests);
    probe_time_ = clock.elapsed();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const auto fingerprint = fingerprint_in(probes[i]);
      probing_->record(nodes[i], fingerprint);
      if (!own_fingerprints_.contains(nodes[i]) || !fingerprint) continue;
      flags_chance_ =
          fingerprint == own_fingerprints_.at(nodes[i]) ? chance_in_flags : chance_in_telling_flags;
    }
    made_any = true;
    job_.checkpoint();
  }
  return made_any;
}

std::vector<double> FollowedCode::chances() const {
  const auto in_code = probing_->chances();
  const bool has_changed = std::ranges::max(in_code) > 0;
  const bool has_other_lead = has_changed || flags_chance_ == chance_in_telling_flags;
  std::vector<double> chances(in_code.size());
  add_spread(chances, in_code, chance_in_code);
  add_spread(chances, file_weights_, has_other_lead ? chance_in_files : chance_in_files_alone);
  add_spread(chances, flag_weights_, flags_chance_);
  return chances;
}

SlowCode FollowedCode::described() const {
  return {code_.kind == CodeThatRan::Kind::kernel ? "kernel" : "function",
          code_.kind == CodeThatRan::Kind::python ? code_.name : binary::short_name(code_.name),
          binary::main_file_of(code_.lines)};
}

}  // namespace culprit::investigate
