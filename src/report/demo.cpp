#include <filesystem>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/results.hpp"

namespace culprit::report {
namespace {

std::string bisect_command(const DemoSample& sample) {
  return fmt::format("culprit bisect {} {} --config {}", sample.good, sample.bad, shell_quote(sample.config));
}

std::string listed(std::vector<std::string> commits) {
  for (std::string& commit : commits) commit = short_hash(commit);
  return join(commits, ", ");
}

std::string success(std::size_t planted) {
  if (planted == 0) return "Right: nothing was planted, and no commit was blamed.";
  if (planted == 1) return "Right: that is the planted commit.";
  return fmt::format("Right: those are the {} planted commits.", planted);
}

}  // namespace

Document planted_in(const DemoSample& sample) {
  Document document;
  document.paragraph(fmt::format(
      "Made a {} library with {} since {}, and planted{}", sample.backend == "cuda" ? "CUDA" : "host",
      count_of(sample.commits, "commit"), sample.good, sample.planted.empty() ? " nothing." : ":"));
  for (const PlantedCommit& planted : sample.planted) {
    document.line(fmt::format("{}  {}", short_hash(planted.commit), planted.subject), Tone::plain, 2);
    document.paragraph(fmt::format("{}: {}", planted.case_name, planted.effect), Tone::faint, 11);
  }
  return document;
}

Document document_of(const DemoSample& sample) {
  auto document = planted_in(sample);
  document.add(Heading{{"To bisect it:"}});
  document.line(bisect_command(sample), Tone::plain, 2);
  return document;
}

Document document_of(const DemoResult& result) {
  auto document = document_of(result.bisection);
  document.gap();
  if (result.matches) document.paragraph(success(result.sample.planted.size()), Tone::good);
  if (!result.missed.empty()) {
    document.paragraph(fmt::format("Missed: the planted {}.", listed(result.missed)), Tone::doubtful);
  }
  if (!result.blamed_falsely.empty()) {
    document.paragraph(fmt::format("Wrong: nothing was planted in {}.", listed(result.blamed_falsely)),
                       Tone::bad);
  }
  const auto folder = std::filesystem::path(result.sample.config).parent_path();
  document.line("Before show and the other commands: cd " + shell_quote(folder.string()), Tone::faint);
  document.line("Open its page in a browser: " + result.page);
  return document;
}

}  // namespace culprit::report
