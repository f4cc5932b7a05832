#include "investigate/hints/slow_code.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "binary/functions.hpp"
#include "binary/images.hpp"
#include "binary/names.hpp"
#include "explain/profile.hpp"
#include "gpu/tracing.hpp"
#include "investigate/profiled_runs.hpp"
#include "investigate/traced_run.hpp"
#include "lab/environment.hpp"

namespace culprit::investigate {
namespace {

// The question, with its faster side first.
struct Sides {
  engine::Workspace& workspace;
  engine::Job& job;
  std::array<Revision, 2> revisions;
  const CaseChange& change;
};

void add_lines_from(const TracedRun& run, const lab::SourceFiles& sources, CodeThatRan& kernel) {
  for (const auto& module : std::filesystem::directory_iterator(run.folder())) {
    binary::for_each_image(module.path(), [&](const binary::Image& image) {
      kernel.architecture = std::max(kernel.architecture, binary::architecture_of(image.bytes));
      kernel.lines.merge(
          sources.origins_of(binary::lines_of(image.bytes, kernel.name), run.sources().folder));
    });
  }
}

std::vector<CodeThatRan> slow_kernels(const Sides& sides) {
  const auto tracer = gpu::find_tracer(process::own_program());
  if (!tracer || sides.workspace.executor->machine().gpu.empty()) return {};
  const auto& config = sides.workspace.config;
  sides.workspace.events(Activity{"tracing " + sides.change.name, true});
  const auto trace = [&](const Revision& revision) {
    return TracedRun(sides.workspace, sides.job, *tracer, revision,
                     workload_named(config, sides.change.workload), filter_for(config, sides.change));
  };
  const auto slow = trace(sides.revisions[1]);
  if (std::ranges::none_of(slow.trace().operations, gpu::on_gpu, &gpu::Operation::kind)) return {};
  const auto fast = trace(sides.revisions[0]);
  const lab::SourceFiles sources(sides.workspace.repository, slow.request().build);
  std::vector<CodeThatRan> kernels;
  for (const auto& cause :
       explain::diagnose(fast.trace(), slow.trace(), slowdown_of(sides.change, fast, slow))) {
    if (!cause.kernel) continue;
    auto& kernel = kernels.emplace_back(CodeThatRan{
        CodeThatRan::Kind::kernel, binary::demangle(cause.kernel->after.operation.name), cause.share});
    add_lines_from(slow, sources, kernel);
  }
  return kernels;
}

std::vector<CodeThatRan> slow_functions(const Sides& sides, Seconds worth, bool has_other_hints) {
  constexpr std::size_t most_functions = 3;
  ProfiledRuns fast(sides.workspace, sides.job, sides.revisions[0], sides.change);
  ProfiledRuns slow(sides.workspace, sides.job, sides.revisions[1], sides.change);
  std::vector<explain::SlowerFunction> slower;
  const auto find = [&](const Profile& after) {
    return !(slower = explain::slower_functions(fast.profile(), after)).empty();
  };
  profile_in_turn(sides.workspace, fast, slow, worth, [&] { return find(slow.profile()); });
  if (slow.profile().functions.empty()) {
    if (const auto module = slow.busiest_own_module(); !module.empty() && !has_other_hints)
      throw Error(fmt::format("its time goes into {}, which has no symbols", module));
    return {};
  }
  // A wrong guess at a fixed time costs only some builds, so any benchmark may be taken for one.
  if (slow.profile().is_of_fixed_time || !find(slow.profile()))
    find(explain::of_equal_work(slow.profile(), fast.profile(), slowdown_of(sides.change).ratio));
  // Noise hides a small change in so few samples, but it is likeliest to be where most of the time goes.
  if (const auto busiest = explain::busiest_function(slow.profile()); slower.empty() && busiest)
    slower = {*busiest};
  slower.resize(std::min(slower.size(), most_functions));
  std::vector<CodeThatRan> functions;
  for (const auto& [function, before, share] : slower) {
    functions.push_back({function.module.empty() ? CodeThatRan::Kind::python : CodeThatRan::Kind::native,
                         function.name, share, 0, slow.lines_of(function)});
  }
  return functions;
}

}  // namespace

std::vector<CodeThatRan> find_slow_code(const Investigation& investigation, const Revision& before,
                                        const Revision& after, const CaseChange& change, Seconds worth) {
  constexpr double least_share = 0.1;
  if (!is_of_time(change)) return {};
  const bool got_slower = (*change.ratio > 1) != change.higher_is_better;
  const Sides sides{investigation.workspace, investigation.job,
                    got_slower ? std::array{before, after} : std::array{after, before}, change};
  auto code = slow_kernels(sides);
  double left = 1;
  for (const auto& kernel : code) left -= kernel.share;
  if (left > 0.5) {
    for (auto& function : slow_functions(sides, worth, !code.empty()))
      code.emplace_back(std::move(function)).share *= left;
  }
  std::erase_if(code, [](const CodeThatRan& one) { return one.share < least_share; });
  if (const auto why = lab::why_not_preloaded("libculprit_sampler.so"); code.empty() && !why.empty())
    throw Error(why);
  std::ranges::stable_sort(code, std::greater{}, &CodeThatRan::share);
  return code;
}

}  // namespace culprit::investigate
