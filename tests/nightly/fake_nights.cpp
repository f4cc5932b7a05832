#include "fake_nights.hpp"

#include <sstream>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "watch/nightly/nightly.hpp"

namespace culprit::test {
namespace {

// What bench.sh prints.
std::string timings_of(const FakeProject::Files& files, double machine) {
  std::map<std::string, double> times;
  for (const auto& [path, text] : files) {
    if (!path.starts_with("parts/")) continue;
    std::istringstream words(text);
    std::string name;
    for (double factor = 0; words >> name >> factor;)
      times.try_emplace(name, 100 * machine).first->second *= factor;
  }
  std::string lines;
  for (const auto& [name, time] : times) lines += fmt::format("{} {:.6f} us\n", name, time);
  return lines;
}

}  // namespace

std::unique_ptr<engine::Workspace> FakeNights::open(std::optional<Seconds> budget) {
  lab.config = config::load(folder / "config.yaml");
  lab.config.seed = 1;
  lab.config.budget = budget;
  auto workspace = lab.open();
  lab.on_run = [this, library = workspace->repository, machine = std::stod(text_of(folder / "machine"))](
                   const BuildRequest& request, process::Result& run) {
    const auto& commit = request.revision.commit;
    auto& files = files_[commit];
    if (files.empty()) {
      for (const auto& path : library.files(commit)) files[path] = library.read_file(commit, path).value();
    }
    if (run.out.empty()) run.out = timings_of(files, machine);
    if (hook) hook(commit, run);
  };
  return workspace;
}

FakeNights::Night FakeNights::night(std::optional<Seconds> budget) {
  Night done;
  watch::run_nightly(*open(budget), [&](const NightlyResult& result) { done = {result}; });
  done.err = join(done.warnings, "\n") + (done.error ? done.error->message : "");
  if (!done.finished || !done.unconfirmed.empty()) done.code = 3;
  if (done.error) done.code = 2;
  if (done.has_regression()) done.code = 1;
  return done;
}

void FakeNights::expect_quiet() {
  commit_harmless(1);
  EXPECT_EQ(night().code, 0);
  EXPECT_THAT(told(), testing::IsEmpty());
}

}  // namespace culprit::test
