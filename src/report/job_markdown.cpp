#include "report/job_markdown.hpp"

#include <fmt/core.h>

#include "report/checkup.hpp"
#include "report/explain.hpp"
#include "report/job_record.hpp"
#include "report/markdown.hpp"
#include "report/nightly.hpp"
#include "report/revision_table.hpp"
#include "wording/words.hpp"

namespace culprit::report {

std::string to_markdown(const ExplainResult& result) {
  using namespace markdown;
  auto text = heading(3, headline(result)) + moved_cases_first(result.cases, result.before, result.after) +
              explanations_text(result.explanations, result.cases);
  for (const auto& trace : result.traces) {
    text +=
        folded("The traced runs", paragraph(kernels_title(trace) + ":") + figures_table(kernel_rows(trace)) +
                                      figures_table(total_rows(trace)));
  }
  return text + caveats_list(result.caveats) + cost_line(result.cost, result.job, result.testbed);
}

std::string to_markdown(const RevisionTable& table) {
  using namespace markdown;
  return heading(3, headline(table)) + figures_table(rows_of(table)) + paragraph(table_legend) +
         caveats_list(table.caveats) + cost_line(table.cost, table.job, table.testbed);
}

std::string to_markdown(const NightlyResult& result) {
  using namespace markdown;
  std::string text = result.notices.size() == 1 ? "" : heading(2, headline(result));
  for (const auto& notice : result.notices) text += to_markdown(notice) + "\n";
  if (result.notices.empty() && result.base)
    text += moved_cases_first(result.cases, {.commit = *result.base}, {.commit = result.head});
  return text + caveats_list(result.caveats) + cost_line(result.cost, result.job, result.testbed);
}

std::string to_markdown(const DoctorResult& result) {
  using namespace markdown;
  std::vector<std::vector<std::string>> checks{{"Check", "Status", "Detail"}};
  std::string logs;
  for (const auto& [name, status, detail, hint] : result.checks) {
    const auto line_end = detail.find('\n');
    checks.push_back({escape(name), std::string(name_of(status)),
                      escape(detail.substr(0, line_end) + (hint.empty() ? "" : ". Hint: " + hint))});
    if (line_end != std::string::npos) logs += code_block(detail.substr(line_end + 1));
  }
  return heading(3, headline(result)) + table(checks, "lll") + logs +
         (result.cases.empty() ? "" : figures_table(noise_rows(result)) + paragraph(noise_legend(result))) +
         caveats_list(result.caveats) + cost_line(result.cost, result.job, result.testbed);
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
