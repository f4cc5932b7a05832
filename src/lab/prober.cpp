#include "lab/prober.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include <sched.h>
#include <unistd.h>

#include "base/lists.hpp"
#include "binary/images.hpp"
#include "lab/build_files.hpp"
#include "lab/source_files.hpp"
#include "launcher/arguments.hpp"

namespace culprit::lab {

namespace fs = std::filesystem;

Prober::Prober(const config::Config& config, git::Repository repository, const Builder& builder, Host& host)
    : config_(config), repository_(std::move(repository)), builder_(builder), host_(host) {}

std::size_t Prober::width() const {
  // A large CUDA file takes a gibibyte or two to compile. Each probe has a checkout, and past 16 they add
  // little.
  constexpr std::size_t bytes_for_a_probe = std::size_t{2} << 30, widest = 16;
  if (config_.executor != config::Executor::local) return config_.jobs;
  cpu_set_t cores;
  const std::size_t memory = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  const std::size_t count = ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : widest;
  return std::clamp<std::size_t>(std::min(count, memory / bytes_for_a_probe), 1, widest);
}

std::vector<Probe> Prober::probe(const std::vector<ProbeRequest>& requests) {
  if (!scratch_) scratch_.emplace(config::state_folder(config_) / "scratch");
  std::vector<Probe> probes(requests.size());
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers;
  while (workers.size() < std::min(width(), requests.size())) {
    workers.push_back(std::async(std::launch::async,
                                 [&, folder = real_path(scratch_->path()) / std::to_string(workers.size())] {
                                   for (std::size_t i = next++; i < requests.size(); i = next++)
                                     probes[i] = probe(requests[i], folder);
                                 }));
  }
  for (auto& worker : workers) worker.get();
  return probes;
}

Probe Prober::probe(const ProbeRequest& request, const fs::path& folder) const {
  make_folders(folder);
  for (auto unit : request.units) {
    auto root = real_path(unit.build.entry.folder);
    if (unit.build.request.revision.commit != request.commit) {
      root = folder / "made";
      const HeldBuild copy{.entry = {root}};
      remove_folder(copy.prefix());
      try {
        repository_.check_out(request.commit, copy.checkout());
      } catch (const git::LostCommit&) {
        return {};
      }
      std::ignore = builder_.remedies().patch(copy.checkout());
      add_made_files(unit, root);
      unit.source = find_source(unit, request.commit, root);
    }
    if (auto probe = compile(unit, request, root, folder); probe.functions) return probe;
  }
  return {};
}

// What the build generated is taken from it. What it linked, copied or installed is the probed commit's own.
void Prober::add_made_files(const Unit& unit, const fs::path& root) const {
  const SourceFiles sources(repository_, unit.build);
  const HeldBuild copy{.entry = {root}};
  for (const auto& file : unit.read) {
    const fs::path original = placed(file, unit.build.entry.folder), wanted = placed(file, root);
    if (fs::exists(fs::symlink_status(wanted)) || !is_file(original)) continue;
    const auto origin = sources.origin_of(original);
    if (!origin) {
      write_file(wanted, placed(marked(read_file(original), unit.build), root));
    } else if (copy.checkout() / *origin != wanted) {
      make_folders(wanted.parent_path());
      fs::create_symlink(copy.checkout() / *origin, wanted);
    }
  }
}

// Git may know what a source was called before it moved.
std::string Prober::find_source(const Unit& unit, const std::string& commit, const fs::path& root) const {
  const HeldBuild copy{.entry = {root}};
  const fs::path source = placed(unit.source, root);
  if (is_file(source)) return unit.source;
  const auto path = source.lexically_relative(copy.checkout());
  for (const auto& changed : repository_.changed_files(commit, unit.build.request.revision.commit)) {
    if (changed.path == path) return marked(copy.checkout() / changed.old_path, copy);
  }
  return unit.source;
}

Probe Prober::compile(const Unit& unit, const ProbeRequest& request, const fs::path& root,
                      const fs::path& folder) const {
  const auto output = folder / "probe.out", depfile = folder / "probe.d";
  process::Command command{.folder = placed(unit.call.folder, root),
                           .environment = builder_.environment_of(unit.build),
                           .timeout = config_.build.timeout,
                           .log = folder / "probe.log"};
  for (const auto& word : probe_arguments(unit, request.target, output, depfile))
    command.arguments.push_back(placed(word, root));
  // The tools are those of the build, such as a compiler in its own environment.
  if (command.arguments.front().starts_with(root.native()))
    command.arguments.front() = placed(unit.call.arguments.front(), unit.build.entry.folder);
  for (const auto& [name, value] : unit.call.variables)
    command.environment[name] =
        placed(value, name == "PATH" || name == "LD_LIBRARY_PATH" ? unit.build.entry.folder : root);
  // A compiler that is missing is a failed probe, like any other.
  command.arguments.insert(command.arguments.begin(), "/usr/bin/env");
  if (lies_in(command.folder, root)) make_folders(command.folder);
  fs::remove(command.log);
  if (!fs::is_directory(command.folder) || !host_.build(command, {}).ok() || !is_file(depfile)) return {};

  Probe probe{.functions = std::vector<binary::Function>()};
  binary::Lines lines;
  binary::for_each_image(output, [&](const binary::Image& image) {
    if ((image.kind == binary::Image::Kind::cubin) != request.target.kernels) return;
    append(*probe.functions, binary::functions_in(image.bytes));
    for (const auto& name : request.names) {
      for (auto& [file, numbers] : binary::lines_of(image.bytes, name)) lines[file].merge(numbers);
    }
  });
  HeldBuild here{{.request = {{request.commit}}}};
  here.entry.folder = root;
  const SourceFiles sources(repository_, here);
  probe.lines = sources.origins_of(lines, command.folder);
  for (const auto& name : launcher::files_in_rule(read_file(depfile))) {
    const auto file = (command.folder / name).lexically_normal();
    if (marked(file, here) == file) continue;
    probe.read.push_back(marked(file, here));
    const auto origin = sources.origin_of(file);
    if (origin) probe.inputs.insert(*origin);
    probe.reads_a_made_file = probe.reads_a_made_file || !origin;
  }
  return probe;
}

}  // namespace culprit::lab
