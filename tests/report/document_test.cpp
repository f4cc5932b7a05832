#include "report/document.hpp"

#include <gmock/gmock.h>

#include "report/markdown.hpp"
#include "report/results.hpp"
#include "report/terminal.hpp"

namespace culprit::report {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

// As the terminal and as Markdown draw a finding there.
std::vector<std::string> drawings_of(Place place) {
  const CaseChange change{"bench", "copy", "time", "s", Verdict::slower, 1e-3, 2e-3, 2.0};
  const auto document =
      document_of(BisectResult{.findings = {{.place = std::move(place), .cases = {change}}}});
  return {to_terminal(document), to_markdown(document)};
}

AmongCommits one_commit() { return {{"a41c9e7"}, {{"a41c9e7", "Move the pin", "Ada", "2026-03-14"}}}; }

TEST(Document, EverySuspectAlongAnAxisIsListed) {
  const AlongAxis files{one_commit(), "file", {"a.cu", "b.cu", "c.cu", "d.cu", "e.cu", "f.cu", "g.cu"}};
  EXPECT_THAT(drawings_of(files), Each(AllOf(HasSubstr("Move the pin"), HasSubstr("g.cu"))));
}

TEST(Document, ASubmodulesSuspectsAreListedAndTheRestAreCounted) {
  const AmongCommits inside{{"1111111", "2222222", "3333333"}, {{"1111111", "Widen the tile"}}};
  EXPECT_THAT(
      drawings_of(InSubmodule{one_commit(), "cutlass", inside}),
      Each(AllOf(HasSubstr("Move the pin"), HasSubstr("Widen the tile"), HasSubstr("2 more suspects"))));
}

TEST(Document, ABlockOrAColumnIsDrawnOnlyWhereItIsShown) {
  Document document;
  document.only(off_terminal, [&] {
    document.paragraph("for a comment");
    document.add(Text{"for a page"}, on_page);
  });
  document.add(Table{.columns = {{"case", Column::words}, {.heading = "runs", .shown = off_terminal}},
                     .rows = {Row{{"copy"}, {"3"}}}});
  EXPECT_EQ(to_terminal(document), "  case\n  copy\n");
  EXPECT_EQ(to_markdown(document), "for a comment\n\n| case | runs |\n|:--|--:|\n| copy | 3 |\n\n");
}

TEST(Document, ATableThatIsCutKeepsItsTotal) {
  Document document;
  document.add(Table{.columns = {{"", Column::words}, {}},
                     .rows = std::vector(3, Row{{"copy"}, {"1"}}),
                     .total = {{"all"}, {"3"}},
                     .most_rows = 1});
  EXPECT_EQ(to_terminal(document), "  copy  1\n  and 2 more cases\n  all   3\n");
}

}  // namespace
}  // namespace culprit::report
