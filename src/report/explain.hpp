#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/results.hpp"
#include "report/page.hpp"

namespace culprit::report {

// Plain sentences, for any renderer.

// What a finding's two sides are called: "parent" and "culprit", or their toolchains.
[[nodiscard]] std::pair<std::string, std::string> column_headings(const Finding& finding);

// A case that got faster is explained as the slowdown of going back, and must be headed so.
struct Framing {
  std::string claim;  // to follow "Why attention": "is slower"
  std::string fast;   // the heading of the evidence's first value
  std::string slow;
};
[[nodiscard]] Framing framing_of(const Explanation& explanation, std::span<const CaseChange> cases);

// "Kernel reduce spills to local memory: 112 bytes a thread, up from 0. That is 98% of the slowdown."
[[nodiscard]] std::string cause_text(const Cause& cause);

// For an explanation without a cause.
inline constexpr const char* no_cause_text = "Nothing in the traces explains it.";

// "Changed in its source: kernels/reduce.cu:12-14 and kernels/reduce.cu:40."
[[nodiscard]] std::string edits_text(const std::vector<Edit>& edits);

// "Reverting it on main recovers 98% of the slowdown (95 to 101)."
[[nodiscard]] std::string revert_text(const Revert& revert);

// "The toolchain is to blame, and the code is not."
[[nodiscard]] std::string blame_text(Blame blame);

// A table's rows: the evidence and the opcodes, each as its name, its two values and their ratio.
[[nodiscard]] std::vector<std::vector<std::string>> evidence_rows(const Cause& cause);

// "The 21 kernels of bench".
[[nodiscard]] std::string kernels_title(const TraceSummary& trace);

// Tables with a heading: a row for each kernel, and one for each total of the two runs.
[[nodiscard]] std::vector<Row> kernel_rows(const TraceSummary& trace);
[[nodiscard]] std::vector<Row> total_rows(const TraceSummary& trace);

void draw_explanations(Page& page, const std::vector<Explanation>& explanations,
                       std::span<const CaseChange> cases);
void draw(Page& page, const ExplainResult& result);

}  // namespace culprit::report
