#include "report/job_markdown.hpp"

#include <fmt/core.h>

#include "report/markdown.hpp"
#include "report/words.hpp"

namespace culprit::report {

std::string to_markdown(const ExplainResult& result) {
  using namespace markdown;
  return heading(3, headline(result)) + moved_cases_first(result.cases, result.before, result.after) +
         explanations_text(result.explanations) + caveats_list(result.caveats) +
         cost_line(result.cost, result.job, result.testbed);
}

std::string to_markdown(const RevisionTable& table) {
  using namespace markdown;
  auto text = heading(3, headline(table));
  for (const auto& column : table.columns) {
    text += heading(4, column_title(column)) + moved_cases_first(column.cases, table.before, column.revision);
  }
  return text + caveats_list(table.caveats) + cost_line(table.cost, table.job, table.testbed);
}

std::string to_markdown(const NightlyResult& result) {
  using namespace markdown;
  std::string text = result.notices.size() == 1 ? "" : heading(3, headline(result));
  for (const auto& notice : result.notices) text += to_markdown(notice);
  if (result.notices.empty() && result.base)
    text += moved_cases_first(result.cases, {.commit = *result.base}, {.commit = result.head});
  return text + caveats_list(result.caveats) + cost_line(result.cost, result.job, result.testbed);
}

std::string to_markdown(const JobRecord& record) {
  using namespace markdown;
  const auto text_of = [&](const auto& result) {
    if constexpr (requires { result.cost; }) {
      return to_markdown(result) + paragraph("To repeat it:") + code_block(record.command, "sh");
    } else {
      Page terminal;
      draw(terminal, record);
      return heading(3, fmt::format("Job {}: {}", record.job, record.state)) + code_block(terminal.text());
    }
  };
  return std::visit(text_of, read_result(record.kind, record.result));
}

}  // namespace culprit::report
