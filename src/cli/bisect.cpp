#include "investigate/bisect.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "cli/since.hpp"
#include "report/job_list.hpp"
#include "report/terminal.hpp"
#include "watch/daemon/queue.hpp"

namespace culprit::cli {
namespace {

struct BisectOptions {
  Settings settings;
  investigate::BisectRequest request;
  bool queue = false;
  std::string queued_good;  // what the ends named when the job was queued
  std::string queued_bad;
};

// The parser fills GOOD, BAD and PATHS in turn, but with --since or --tags there is no GOOD, and maybe no
// BAD.
investigate::BisectRequest with_words_placed(investigate::BisectRequest request,
                                             const std::vector<std::string>& arguments) {
  if (!request.look_back.since && !request.look_back.tags) {
    if (!request.good.empty() && !request.bad.empty()) return request;
    throw Error("bisect needs two revisions, GOOD and BAD",
                request.good.find("..") != std::string::npos
                    ? "give the two ends of the range as two arguments"
                    : "if you know no good one, try --since DATE or --tags");
  }
  std::vector words{std::exchange(request.good, {}), std::exchange(request.bad, {})};
  std::erase(words, "");
  words.insert(words.end(), request.paths.begin(), request.paths.end());
  const auto dashes = std::ranges::find(arguments, "--");
  request.paths.assign(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  if (words.size() > request.paths.size() + 1) {
    throw Error("--since and --tags look for the good revision themselves", "name only the slow revision");
  }
  if (words.size() > request.paths.size()) request.bad = words.front();
  return request;
}

QueuedJob queue(engine::Workspace& workspace, const investigate::BisectRequest& asked) {
  const auto request = investigate::with_ends_fixed(workspace, asked);
  auto later = workspace.invocation;
  auto& words = later.arguments;
  std::erase(words, "--queue");
  words.insert(std::ranges::find(words, "--"), {"--state", workspace.state, "--queued-bad", request.bad});
  if (!request.good.empty()) words.insert(std::ranges::find(words, "--"), {"--queued-good", request.good});
  return watch::add_to_queue(workspace, "bisect", investigate::question_for_queue(workspace, request, later),
                             later);
}

int exit_code_of(Outcome outcome) {
  if (outcome == Outcome::found) return exit_code::ok;
  return outcome == Outcome::no_change ? exit_code::no_change : exit_code::unsure;
}

}  // namespace

void add_bisect(const Command& program, const engine::Invocation& invocation) {
  const auto options = std::make_shared<BisectOptions>();
  auto& settings = options->settings;
  auto& request = options->request;
  const auto command = program.subcommand("bisect", "Find the commits that changed performance");
  command.argument("GOOD", request.good, "The older revision", Command::Need::optional);
  command.argument("BAD", request.bad, "The newer one", Command::Need::optional);
  command.arguments("PATHS", request.paths, "After --: suspect the commits that touch these");
  command.flag("--first-parent", request.first_parent,
               "Stay on the main line: a merge answers for its branch");
  command.option("--skip", "REV", request.skip, "Never build this revision, or range A..B");
  command.option(
      "--since", "DATE",
      [&limits = request.look_back](const std::string& text) { limits.since = read_since(text); },
      "Without GOOD: step back as far as this date");
  command.flag("--tags", request.look_back.tags, "Without GOOD: step back through the tags");
  command.flag("--queue", options->queue, "Leave the job to `culprit daemon`, and return at once");
  const auto unlisted = command.under("");
  unlisted.option("--queued-good", "COMMIT", options->queued_good, "");
  unlisted.option("--queued-bad", "COMMIT", options->queued_bad, "");
  settings.add_explaining_flags(command);
  settings.add_measuring_flags(command);
  command.examples({"culprit bisect v1.2 main --build 'make bench' --run ./bench",
                    "culprit bisect v1.2 main --case 'attention/*' --budget 2h -- src/",
                    "culprit bisect --since '3 weeks ago' main"});
  command.on_run([options, &invocation] {
    auto asked = with_words_placed(options->request, invocation.arguments);
    if (!options->queued_bad.empty())
      std::tie(asked.good, asked.bad) = std::tuple{options->queued_good, options->queued_bad};
    if (options->queue) {
      print_result(in_workspace(options->settings.config(), invocation,
                                [&](auto& workspace) { return queue(workspace, asked); }),
                   options->settings.json());
      return exit_code::ok;
    }
    const auto result = in_workspace(options->settings.config(), invocation, [&](auto& workspace) {
      return investigate::run_bisect(workspace, asked);
    });
    print_result(result, options->settings.json());
    return exit_code_of(result.outcome);
  });
}

}  // namespace culprit::cli
