#include "watched_library.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "wording/json.hpp"

namespace culprit::test {
namespace {

// A test may put more commands in the file "hook", to run first.
constexpr const char* workload = R"(
here=$(dirname "$0")
if [ -e "$here/hook" ]; then . "$here/hook"; fi
read -r machine <"$here/machine"
awk -v machine="$machine" '
  !($1 in factor) { factor[$1] = 1 }
  { factor[$1] *= $2 }
  END { for (name in factor) printf "%s %.6f us\n", name, 100 * factor[name] * machine }' parts/*
)";

}  // namespace

WatchedLibrary::WatchedLibrary() {
  write_file(folder / "bench.sh", workload);
  set_machine(1);
  configure("");
  repository.commit({{"parts/all", "attention 1\ncopy 1\nscan 1\n"}}, "Start");
}

void WatchedLibrary::configure(const std::string& more) const {
  write_file(folder / "config.yaml", fmt::format(R"(repo: my lib
branch: main
state: state
build: test ! -e broken
workloads:
  - name: bench
    run: sh {}
notify:
  command: test ! -e refuse && cat >>notices
{}
)",
                                                 shell_quote((folder / "bench.sh").string()), more));
}

void WatchedLibrary::set_machine(double factor) const {
  write_file(folder / "machine", fmt::format("{}\n", factor));
}

std::string WatchedLibrary::commit_harmless(int count) {
  std::string last;
  for (int i = 0; i < count; ++i, ++harmless_)
    last = repository.commit({{fmt::format("notes/{}", harmless_), "A note\n"}},
                             fmt::format("Add note {}", harmless_));
  return last;
}

std::string WatchedLibrary::commit_part(const std::string& name, const std::string& slowed_case,
                                        double factor) {
  return repository.commit({{"parts/" + name, fmt::format("{} {}\n", slowed_case, factor)}},
                           "Change " + name);
}

std::string WatchedLibrary::slow_down(const std::string& part, const std::string& slowed_case,
                                      double factor) {
  commit_harmless(3);
  auto culprit = commit_part(part, slowed_case, factor);
  commit_harmless(3);
  return culprit;
}

ShellResult WatchedLibrary::in_folder(const std::string& script) const { return run("cd ..\n" + script); }

WatchedLibrary::Night WatchedLibrary::night(const std::string& flags) const {
  const auto done = in_folder("culprit nightly --json --seed 1 " + flags);
  return {from_json<NightlyResult>(done.out), done.code, done.err};
}

std::vector<Alert> WatchedLibrary::alerts() const {
  return from_json<AlertList>(in_folder("culprit alerts --json").out).alerts;
}

std::vector<JobSummary> WatchedLibrary::jobs() const {
  return from_json<JobList>(in_folder("culprit jobs --json").out).jobs;
}

std::vector<std::string> WatchedLibrary::told() {
  const auto all = text_of(folder / "notices");
  std::vector<std::string> events;
  for (const auto line : split_lines(std::string_view(all).substr(std::exchange(told_, all.size()))))
    events.emplace_back(name_of(from_json<Notice>(line).event));
  return events;
}

std::string text_of(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? read_file(file) : "";
}

}  // namespace culprit::test
