#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "config/values.hpp"
#include "demo/sample.hpp"
#include "investigate/bisect.hpp"
#include "web/site.hpp"

namespace culprit::cli {
namespace {

namespace fs = std::filesystem;

struct DemoOptions {
  bool cpu = false;
  bool no_bisect = false;
  bool json = false;
  fs::path folder;
  std::vector<std::string> plant;
  std::size_t jobs = 1;
};

fs::path read_folder(const std::string& text) {
  if (text.empty()) throw Error("the path is empty");
  return fs::weakly_canonical(fs::absolute(text));
}

void say_first(report::Document document) {
  document.gap();
  say(document);
}

demo::Backend choose_backend(const DemoOptions& options) {
  if (options.cpu) return demo::Backend::host;
  const std::optional<std::string> obstacle = demo::obstacle_to_cuda();
  if (!obstacle) return demo::Backend::cuda;
  report::Document remark;
  remark.paragraph(*obstacle + ", so this is demo --cpu.", report::Tone::doubtful);
  say_first(remark);
  return demo::Backend::host;
}

BisectResult bisect_sample(const DemoSample& sample, const DemoOptions& options,
                           const engine::Invocation& invocation) {
  config::Config config = config::load(sample.config);
  config.jobs = options.jobs;
  return in_workspace(config, invocation, investigate::run_bisect,
                      investigate::BisectRequest{.good = sample.good, .bad = sample.bad});
}

int run_demo(const DemoOptions& options, const engine::Invocation& invocation) {
  const auto kinds =
      demo::parse_kinds(options.plant.empty() ? std::vector<std::string>{"attention"} : options.plant);
  const fs::path folder = options.folder.empty() ? config::state_home() / "culprit/demo" : options.folder;
  const FileLock lock = demo::claim_folder(folder);
  const DemoSample sample = demo::write_sample(folder, choose_backend(options), kinds);
  if (options.no_bisect) {
    print_result(sample, options.json);
    return exit_code::ok;
  }

  say_first(report::planted_in(sample));
  DemoResult result = demo::judge(
      sample, demo::resumably(sample, [&] { return bisect_sample(sample, options, invocation); }));
  result.page = fs::absolute(folder / "job.html");
  web::write_job_page(config::load(sample.config), std::to_string(result.bisection.job), result.page);
  print_result(result, options.json);
  return result.matches ? exit_code::ok : exit_code::unsure;
}

}  // namespace

void add_demo(const Command& program, const engine::Invocation& invocation) {
  const auto command = program.subcommand("demo", "Make a sample library with a slowdown, and bisect it");
  auto& options = command.keep<DemoOptions>();
  command.flag("--cpu", options.cpu, "Use the library's host code: needs no GPU");
  command.option("--dir", "DIR", options.folder, read_folder, "A new or empty folder, or an earlier demo's");
  command.option("--plant", "KIND", options.plant,
                 "attention (default), matmul, copy, chain,\ndownload, all or none; repeat it for several");
  command.flag("--no-bisect", options.no_bisect, "Only make the repository and its config.yaml");
  command.option("--jobs", "N", options.jobs, config::read_jobs, "How many revisions may build at once");
  command.flag("--json", options.json, json_help);
  command.examples({"culprit demo", "culprit demo --cpu --plant all --dir sample"});
  command.on_run([&] { return run_demo(options, invocation); });
}

}  // namespace culprit::cli
