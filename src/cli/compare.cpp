#include "investigate/compare.hpp"

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/job_output.hpp"
#include "cli/settings.hpp"
#include "report/junit.hpp"
#include "report/revision_table.hpp"
#include "report/terminal.hpp"

namespace culprit::cli {
namespace {

struct CompareOptions {
  Settings settings;
  investigate::CompareRequest request;
  std::vector<std::string> more;
  JobOutput output;
  std::string junit_file;
};

int exit_code_of(Verdict verdict) {
  if (verdict == Verdict::slower) return exit_code::regression;
  return verdict == Verdict::unsure ? exit_code::unsure : exit_code::ok;
}

template <typename Result>
int answer(const CompareOptions& options, const config::Config& config, const Result& result) {
  if (!options.junit_file.empty()) write_file(options.junit_file, report::to_junit(result));
  options.output.write(result, config, options.settings);
  return exit_code_of(result.verdict);
}

int compare_many(const CompareOptions& options, const engine::Invocation& invocation) {
  if (options.request.from_merge_base)
    throw Error("--merge-base takes two revisions", "name the base yourself, as A");
  std::vector names{options.request.before, options.request.after};
  names.insert(names.end(), options.more.begin(), options.more.end());
  const auto config = options.settings.config();
  return answer(options, config, in_workspace(config, invocation, [&](auto& workspace) {
                  return investigate::run_compare_many(workspace, names);
                }));
}

}  // namespace

void add_compare(const Command& program, const engine::Invocation& invocation) {
  const auto options = std::make_shared<CompareOptions>();
  auto& [settings, request, more, output, junit_file] = *options;
  const auto command = program.subcommand("compare", "Say whether one revision is slower than another");
  command.argument("A", request.before, "The revision to compare with");
  command.argument("B", request.after, "The one in question; WORKTREE for uncommitted files");
  command.arguments("MORE", more, "Further revisions, for one table of them all");
  command.flag("--merge-base", request.from_merge_base, "Compare with the commit at which B parted from A");
  output.add_flags(command);
  command.option("--junit", "FILE", junit_file, "Also write JUnit XML, a test for each case");
  settings.add_measuring_flags(command);
  command.examples({"culprit compare main WORKTREE", "culprit compare origin/main HEAD --merge-base",
                    "culprit compare main@cuda-12.4 main@cuda-12.8 main@cuda-13.0"});
  command.on_run([options, &invocation] {
    options->output.check(options->settings);
    prepare_file("--junit", options->junit_file);
    if (!options->more.empty()) return compare_many(*options, invocation);
    const auto config = options->settings.config();
    return answer(*options, config, in_workspace(config, invocation, [&](auto& workspace) {
      return investigate::run_compare(workspace, options->request);
    }));
  });
}

}  // namespace culprit::cli
