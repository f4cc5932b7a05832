#include "lab/workload.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/filter.hpp"

namespace culprit::lab {
namespace {

// Linux takes 128 KiB in one argument, and the whole script is one.
constexpr std::size_t longest_filter = 64 * 1024;

// With nothing on standard output, a tool's results or its complaint may be on standard error. Lines of
// NAME VALUE UNIT there are only a log.
formats::Parsed parse_streams(const process::Result& result, const formats::Options& parsing) {
  if (parsing.regex) return formats::parse(result.out + "\n" + result.err, parsing);
  if (trim(result.out).empty() && parsing.format != "wall") {
    auto parsed = formats::parse(result.err);
    const bool wanted = parsing.format.empty() ? parsed.format != "lines" : parsed.format == parsing.format;
    if (wanted) return parsed;
  }
  return formats::parse(result.out, parsing);
}

formats::Parsed parse_output(const config::Workload& workload, const RunOutput& output) {
  const auto& [parsing, source] = std::tie(workload.parsing, workload.output);
  if (source == "stdout") return formats::parse(output.result.out, parsing);
  if (source == "stderr") return formats::parse(output.result.err, parsing);
  if (!source.empty() && output.written.empty())
    throw Error("it wrote nothing to " + source, "check its output: key");
  if (!output.written.empty()) return formats::parse(output.written, parsing);
  return parse_streams(output.result, parsing);
}

}  // namespace

std::string workload_hash(const config::Config& config, const config::Workload& workload,
                          const std::string& suite_hash) {
  std::vector<std::string> parts{suite_hash,      config.build.command,    workload.run,   workload.before,
                                 workload.output, workload.parsing.format, workload.ready, workload.after};
  if (const auto& regex = workload.parsing.regex) {
    parts.insert(parts.end(), {regex->pattern, regex->unit, regex->case_name, std::to_string(regex->warmup)});
  }
  for (const auto& variables : {config.env, workload.env}) {
    for (const auto& [name, value] : variables) parts.push_back(name + "=" + value);
  }
  return hash_of(parts);
}

std::string command_for(const config::Workload& workload, const std::vector<std::string>& cases,
                        std::string_view format) {
  auto filter = cases.empty() ? "" : formats::filter_arguments(workload.filter, format, cases);
  if (filter.size() > longest_filter) filter.clear();
  constexpr std::string_view slot = "{filter}";
  auto command = workload.run;
  if (const auto at = command.find(slot); at != std::string::npos)
    return command.replace(at, slot.size(), filter);
  return filter.empty() ? command : fmt::format("{} {}", trim(command), filter);
}

Run read_run(const config::Workload& workload, const RunOutput& output) {
  const auto& result = output.result;
  Run run{.status = RunStatus::crashed, .elapsed = result.elapsed, .failure = output.failure};
  if (!run.failure.empty()) return run;
  if (!result.ok()) {
    if (result.ending == process::Ending::timed_out) run.status = RunStatus::timed_out;
    run.failure = "it " + result.describe();
    if (result.ending == process::Ending::too_much_output)
      run.hint = fmt::format("a run may print {} MiB; send the rest to a file",
                             formats::max_output_bytes / mebibyte);
    return run;
  }
  run.exited_well = true;
  try {
    auto parsed = parse_output(workload, output);
    run.timed_whole = !parsed.recognised();
    run.format = parsed.format;
    run.readings = std::move(parsed.readings);
    run.notes = std::move(parsed.notes);
  } catch (const Error& unreadable) {
    run.failure = unreadable.what();
    run.hint = unreadable.hint();
    return run;
  }
  if (run.timed_whole) {
    run.readings = {{workload.name, "time", "s", formats::Better::lower, true, {result.elapsed.count()}}};
  }
  run.status = RunStatus::ok;
  return run;
}

}  // namespace culprit::lab
