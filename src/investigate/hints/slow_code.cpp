#include "investigate/hints/slow_code.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/lists.hpp"
#include "binary/functions.hpp"
#include "binary/images.hpp"
#include "binary/names.hpp"
#include "explain/profile.hpp"
#include "formats/filter.hpp"
#include "gpu/tracing.hpp"
#include "investigate/traced_run.hpp"
#include "lab/profiling.hpp"

namespace culprit::investigate {
namespace {

// The question, with its faster side first.
struct Sides {
  engine::Workspace& workspace;
  engine::Job& job;
  std::array<Revision, 2> revisions;
  const CaseChange& change;
  std::size_t workload = workload_named(workspace.config, change.workload);

  // A case that runs alone cannot be taken for another.
  [[nodiscard]] std::vector<std::string> filter() const {
    return workspace.config.workloads[workload].filter.empty() ? std::vector<std::string>()
                                                               : std::vector{change.name};
  }
};

void add_lines_from(const std::filesystem::path& file, const lab::SourceFiles& sources,
                    const lab::HeldBuild& build, CodeThatRan& code) {
  binary::for_each_image(file, [&](const binary::Image& image) {
    if ((image.kind == binary::Image::Kind::cubin) != (code.kind == CodeThatRan::Kind::kernel)) return;
    code.architecture = std::max(code.architecture, binary::architecture_of(image.bytes));
    code.lines.merge(sources.origins_of(binary::lines_of(image.bytes, code.name), build.checkout()));
  });
}

std::vector<CodeThatRan> slow_kernels(const Sides& sides) {
  const auto tracer = gpu::find_tracer(process::own_program());
  if (!tracer || sides.workspace.executor->machine().gpu.empty()) return {};
  const auto trace = [&](const Revision& revision) {
    return TracedRun(sides.workspace, sides.job, *tracer, revision, sides.workload, sides.filter());
  };
  const auto slow = trace(sides.revisions[1]);
  if (std::ranges::none_of(slow.trace().operations, gpu::on_gpu, &gpu::Operation::kind)) return {};
  const auto fast = trace(sides.revisions[0]);
  const lab::SourceFiles sources(sides.workspace.repository, slow.build());
  std::vector<CodeThatRan> kernels;
  for (const auto& cause :
       explain::diagnose(fast.trace(), slow.trace(), slowdown_of(sides.change, fast, slow))) {
    if (!cause.kernel) continue;
    auto& kernel = kernels.emplace_back(CodeThatRan{
        CodeThatRan::Kind::kernel, binary::demangle(cause.kernel->after.operation.name), cause.share});
    for (const auto& module : std::filesystem::directory_iterator(slow.folder()))
      add_lines_from(module.path(), sources, slow.build(), kernel);
  }
  return kernels;
}

// The samples of all the runs so far of one side.
class Profiled {
 public:
  Profiled(const Sides& sides, const Revision& revision)
      : sides_(sides),
        build_(sides.job.runner().rebuilt("hints", {revision, lab::clean_copy(sides.workspace.config)})),
        sources_(sides.workspace.repository, build_),
        folder_(sides.workspace.state / "scratch") {}

  [[nodiscard]] Profile run_again() {
    const auto label = revision_label(build_.request.revision);
    sides_.workspace.events(Activity{"profiling " + label, !std::exchange(has_run_, true)});
    // Google Benchmark gives every case the same time, so only a case that runs alone stands out.
    const config::Variables alone{{"BENCHMARK_FILTER", formats::regex_for({sides_.change.name})}};
    const auto run = sides_.job.runner().run_aside(
        "hints", {build_, sides_.workload, sides_.filter(), alone, folder_.path()});
    if (run.status != RunStatus::ok)
      throw Error(
          fmt::format("the profiled run of {} failed: {} (see {})", label, run.failure, run.log.string()));
    return lab::collect_profile(folder_.path(), build_, sources_);
  }

  [[nodiscard]] CodeThatRan describe(const explain::SlowerFunction& slower) const {
    const auto& function = slower.function;
    if (function.module.empty())
      return {CodeThatRan::Kind::python, function.name, slower.share, 0, {{function.file, function.lines}}};
    CodeThatRan code{CodeThatRan::Kind::native, function.name, slower.share};
    add_lines_from(function.module, sources_, build_, code);
    return code;
  }

 private:
  const Sides& sides_;
  lab::HeldBuild build_;
  lab::SourceFiles sources_;
  ScratchFolder folder_;
  bool has_run_ = false;
};

std::vector<CodeThatRan> slow_functions(const Sides& sides, Seconds worth) {
  // Half a second gives over a hundred samples. A short run is repeated until a function stands out.
  constexpr double enough_seconds = 0.5;
  constexpr int most_pairs = 12;
  Profiled fast(sides, sides.revisions[0]), slow(sides, sides.revisions[1]);
  const Stopwatch clock(sides.workspace.clock);
  Profile before, after;
  std::vector<explain::SlowerFunction> slower;
  for (int pairs = 0; slower.empty() && pairs < most_pairs && explain::seconds_in(after) < enough_seconds;
       ++pairs) {
    if (pairs > 0 && clock.elapsed() > worth) break;
    after = slow.run_again();
    // None of the project's own code is where the time goes.
    if (after.empty() && pairs > 0) return {};
    before = fast.run_again();
    slower = explain::slower_functions(before, after);
  }
  if (slower.empty() && !after.empty()) {
    const double ratio = std::max(*sides.change.ratio, 1 / *sides.change.ratio);
    slower = explain::slower_functions(before, explain::of_equal_work(after, before, ratio));
  }
  constexpr std::size_t most_functions = 3;
  slower.resize(std::min(slower.size(), most_functions));
  std::vector<CodeThatRan> functions;
  for (const auto& one : slower) functions.push_back(slow.describe(one));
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
    for (auto& function : slow_functions(sides, worth)) code.emplace_back(std::move(function)).share *= left;
  }
  std::erase_if(code, [](const CodeThatRan& one) { return one.share < least_share; });
  std::ranges::stable_sort(code, std::greater{}, &CodeThatRan::share);
  return code;
}

}  // namespace culprit::investigate
