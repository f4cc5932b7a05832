#include "lab/workload.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace culprit::lab {
namespace {

// Linux takes 128 KiB in one argument, and the whole script is one.
constexpr std::size_t longest_filter = 64 * 1024;

std::string escaped_for_regex(const std::string& name) {
  static const RE2 special(R"([][\\^$.|?*+(){}])");
  auto escaped = name;
  RE2::GlobalReplace(&escaped, special, R"(\\\0)");
  return escaped;
}

std::string filter_for(const std::string& pattern, const std::vector<std::string>& cases) {
  const auto each = [&](auto convert) {
    std::vector<std::string> converted;
    for (const auto& name : cases) converted.push_back(convert(name));
    return converted;
  };
  // The values come quoted, so quotes that the user put round a placeholder go.
  static const RE2 placeholder(
      R"((?s)(.*?)(?:'\{(names|list|regex)\}'|"\{(names|list|regex)\}"|\{(names|list|regex)\}))");
  re2::StringPiece rest(pattern);
  std::string filter, text, single, twice, bare;
  while (RE2::Consume(&rest, placeholder, &text, &single, &twice, &bare)) {
    const auto kind = single + twice + bare;
    filter += text + (kind == "names"  ? join(each(shell_quote), " ")
                      : kind == "list" ? shell_quote(join(cases, ","))
                                       : shell_quote("^(" + join(each(escaped_for_regex), "|") + ")$"));
  }
  return filter.append(rest.data(), rest.size());
}

formats::Parsed parse_output(const config::Workload& workload, const RunOutput& output) {
  const auto& [parsing, source] = std::tie(workload.parsing, workload.output);
  if (source == "stdout") return formats::parse(output.result.out, parsing);
  if (source == "stderr") return formats::parse(output.result.err, parsing);
  if (!source.empty() && output.written.empty())
    throw Error("it wrote nothing to " + source, "check its output: key");
  if (!output.written.empty()) return formats::parse(output.written, parsing);
  return formats::parse(parsing.regex ? output.result.out + "\n" + output.result.err : output.result.out,
                        parsing);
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

std::string command_for(const config::Workload& workload, const std::vector<std::string>& cases) {
  auto filter = cases.empty() ? "" : filter_for(workload.filter, cases);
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
    return run;
  }
  try {
    auto parsed = parse_output(workload, output);
    run.timed_whole = !parsed.recognised();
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
