// Results as Markdown for an issue, a pull request or a step summary: the answer first.
// Long lists are cut, so that a result fits in one comment. Hashes stand bare, for forges link them.
#pragma once

#include <string>
#include <vector>

#include "model/results.hpp"
#include "report/markdown_text.hpp"
#include "report/page.hpp"

namespace culprit::report {

[[nodiscard]] std::string to_markdown(const BisectResult& result);
[[nodiscard]] std::string to_markdown(const CompareResult& result);
[[nodiscard]] std::string to_markdown(const RunResult& result);

// The blocks that other results share.
namespace markdown {

[[nodiscard]] std::string cases_table(const Changes& cases, const std::string& before,
                                      const std::string& after);

// The same, with the cases that did not change folded away.
[[nodiscard]] std::string moved_cases_first(const Changes& cases, const Revision& before,
                                            const Revision& after);

// One of the terminal's tables: a heading, and rows that each have a name and figures. Strong rows are never
// cut.
[[nodiscard]] std::string figures_table(const std::vector<Row>& rows);

[[nodiscard]] std::string explanations_text(const std::vector<Explanation>& explanations,
                                            const Changes& cases);

// All but its headline: the suspects, the cases and the explanation.
[[nodiscard]] std::string finding_body(const Finding& finding);

[[nodiscard]] std::string caveats_list(const Caveats& caveats);
[[nodiscard]] std::string cost_line(const Cost& cost, std::int64_t job, const std::string& testbed);

}  // namespace markdown
}  // namespace culprit::report
