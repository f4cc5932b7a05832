#include "report/markdown.hpp"

#include <gmock/gmock.h>

#include "report/results.hpp"

namespace culprit::report {
namespace {

using testing::HasSubstr;
using testing::Not;

CaseChange slow_attention() {
  return {"bench", "attention", "time", "s", Verdict::slower, 1.204e-3, 1.426e-3, 1.184, {{1.179, 1.190}}};
}

CaseChange steady(const std::string& name) {
  return {"bench", name, "time", "s", Verdict::same, 2e-4, 2e-4, 1.0, {{0.995, 1.005}}};
}

std::string markdown_of(const auto& result) { return to_markdown(document_of(result)); }

CompareResult slower(Changes cases) {
  return {.job = 3,
          .verdict = Verdict::slower,
          .cases = std::move(cases),
          .cost = {2, 12, 30},
          .before = {"1111111", "", "main"},
          .after = {"2222222", "", "topic"},
          .testbed = "H100"};
}

TEST(Markdown, AComparisonLeadsWithItsAnswerAndFoldsAwayWhatDidNotChange) {
  EXPECT_EQ(markdown_of(slower({slow_attention(), steady("copy_f32")})),
            R"(### Slower: against main, topic made attention 18.4% slower (17.9 to 19.0)

2222222 against 1111111.

| Case | main | topic | Change | Interval | Verdict |
|:--|--:|--:|--:|:--|:--|
| `attention` | 1.204 ms | 1.426 ms | **+18.4%** | (+17.9 to +19.0) | **slower** |

<details><summary>1 case within the threshold</summary>

| Case | main | topic | Change | Interval | Verdict |
|:--|--:|--:|--:|:--|:--|
| `copy_f32` | 200.0 us | 200.0 us | +0.00% | (-0.50 to +0.50) | same |

</details>

<sub>Culprit job 3 on H100: 2 builds, 12 runs, 30 s.</sub>

)");
}

TEST(Markdown, ThousandsOfCasesStillFitOneComment) {
  Changes cases(1000, slow_attention());
  cases.resize(3000, steady(std::string(500, 'x')));
  const auto text = markdown_of(slower(cases));
  EXPECT_LT(text.size(), 65'536);
  EXPECT_THAT(text, HasSubstr("And 950 more cases."));
}

TEST(Markdown, TextCannotBecomeMarkupALinkOrAMention) {
  using markdown::escape;
  EXPECT_EQ(escape("</script> &lt;"), "&lt;/script&gt; &amp;lt;");
  EXPECT_EQ(escape("**a** _b_ `c` ~d~ $e$ f|g"), R"(\*\*a\*\* \_b\_ \`c\` \~d\~ \$e\$ f\|g)");
  EXPECT_EQ(escape("![a](https://b) www.c"), R"(\!\[a\](https\://b) www\.c)");
  EXPECT_EQ(escape("@all fixes #12 :x:"), R"(@&#8288;all fixes \#&#8288;12 :&#8288;x:)");
  EXPECT_EQ(escape("    1. a\n# b\x1b[31m"), R"(1\. a\\x0a\# b\\x1b\[31m)");
  EXPECT_EQ(escape("- a"), R"(\- a)");
}

TEST(Markdown, OrdinaryTextIsLeftAsItIs) {
  const std::string text = "cub::Reduce copy_f32/4096: 1.5 ms (-2.0 to +3.1), naïve";
  EXPECT_EQ(markdown::escape(text), text);
}

TEST(Markdown, CodeCannotLeaveItsSpanOrItsBlock) {
  EXPECT_EQ(markdown::code("a`|<b>"), R"(<code>a\`\|&lt;b&gt;</code>)");
  EXPECT_EQ(markdown::code_block("a\n```\nb"), "``````\na\n```\nb\n``````\n\n");
}

TEST(Markdown, AFindingNamesItsCommitWithoutCallingAnybody) {
  const CommitSummary commit{"a41c9e7", "Thank <b>@team", "@ada", "2026-03-14", {{"a.cu", 12, 7}}};
  const Finding finding{.place = AmongCommits{{"a41c9e7"}, {commit}}, .cases = {slow_attention()}};
  const auto text = markdown_of(BisectResult{.outcome = Outcome::found, .findings = {finding}});
  EXPECT_THAT(text, HasSubstr("- a41c9e7 Thank &lt;b&gt;@&#8288;team ("));
  EXPECT_THAT(text, HasSubstr("2026-03-14, a.cu (+12 -7))"));
  EXPECT_THAT(text, Not(HasSubstr("@ada")));
}

}  // namespace
}  // namespace culprit::report
