#include "investigate/profiled_runs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "binary/images.hpp"
#include "explain/profile.hpp"
#include "formats/filter.hpp"
#include "lab/build_files.hpp"
#include "lab/profiling.hpp"

namespace culprit::investigate {

bool has_source_to_follow(const git::Repository& repository, const std::string& commit) {
  const std::vector<std::string> sources{"*.c", "*.cc", "*.cpp", "*.cxx", "*.cu",
                                         "*.h", "*.hh", "*.hpp", "*.cuh", "*.py"};
  return !repository.content_hashes({commit}, sources).front().empty();
}

std::vector<std::string> filter_for(const config::Config& config, const CaseChange& change) {
  if (config.workloads.at(workload_named(config, change.workload)).filter.empty()) return {};
  return {change.name};
}

ProfiledRuns::ProfiledRuns(engine::Workspace& workspace, engine::Job& job, const Revision& revision,
                           CaseChange change)
    : workspace_(workspace),
      job_(job),
      change_(std::move(change)),
      build_(job.runner().rebuilt("explain", {revision, lab::clean_copy(workspace.config)})),
      sources_(workspace.repository, build_),
      folder_(workspace.state / "scratch") {}

void ProfiledRuns::run_again() {
  workspace_.events(Activity{"profiling " + change_.name, true});
  // Google Benchmark gives every case the same time, so only a case that runs alone stands out.
  const config::Variables alone{{"BENCHMARK_FILTER", formats::regex_for({change_.name})}};
  const auto run =
      job_.runner().run_aside("explain", {build_, workload_named(workspace_.config, change_.workload),
                                          filter_for(workspace_.config, change_), alone, folder_.path()});
  if (run.status != RunStatus::ok) {
    throw Error(fmt::format("the profiled run of {} failed: {} (see {})",
                            revision_label(build_.request.revision), run.failure, run.log.string()));
  }
  const auto is_another = [&](const Reading& reading) { return reading.case_name != change_.name; };
  lab::collect_profile(folder_.path(), build_, sources_, profile_);
  profile_.seconds += run.seconds;
  profile_.runs += 1;
  profile_.is_of_fixed_time =
      formats::runs_for_a_fixed_time(run.format) && std::ranges::none_of(run.readings, is_another);
}

std::string ProfiledRuns::busiest_own_module() const {
  const auto is_own = [&](const auto& module) {
    return module.second > profile_.seconds / 2 &&
           lab::lies_in(module.first, lab::real_path(build_.entry.folder));
  };
  const auto found = std::ranges::find_if(profile_.modules, is_own);
  return found == profile_.modules.end() ? "" : std::filesystem::path(found->first).filename().string();
}

binary::Lines ProfiledRuns::lines_of(const HostFunction& function) const {
  if (function.module.empty()) return {{function.file, function.lines}};
  binary::Lines lines;
  binary::for_each_image(function.module, [&](const binary::Image& image) {
    if (image.kind == binary::Image::Kind::host) lines = binary::lines_of(image.bytes, function.name);
  });
  return sources_.origins_of(lines, build_.checkout());
}

std::string ProfiledRuns::file_of(const HostFunction& function) const {
  if (const auto lines = lines_of(function); !lines.empty()) return binary::main_file_of(lines);
  const auto units = lab::units_that_may_define({function.name}, lab::units_of(build_));
  // Of several sources that were linked at once, a caller mentions it too.
  if (units.empty() || (units.size() > 1 && units.front().object.empty())) return {};
  return sources_.origin_of(lab::placed(units.front().source, build_.entry.folder)).value_or("");
}

void profile_in_turn(const engine::Workspace& workspace, ProfiledRuns& fast, ProfiledRuns& slow,
                     Seconds worth, const std::function<bool()>& is_enough) {
  // Half a second gives over a hundred samples.
  constexpr double enough_seconds = 0.5;
  constexpr int most_pairs = 12;
  const Stopwatch clock(workspace.clock);
  const auto& profile = slow.profile();
  do {
    slow.run_again();
    // The time goes into none of the project's own code.
    if (profile.functions.empty() && (profile.runs > 1 || profile.seconds > enough_seconds)) return;
    fast.run_again();
  } while (profile.runs < most_pairs && explain::seconds_in(profile) < enough_seconds &&
           clock.elapsed() < worth && !(is_enough && is_enough()));
}

}  // namespace culprit::investigate
