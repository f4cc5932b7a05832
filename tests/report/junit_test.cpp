#include "report/junit.hpp"

#include <gmock/gmock.h>
#include <pugixml.hpp>

namespace culprit::report {
namespace {

TEST(Junit, ASlowerCaseFailsANoisyOneIsSkippedAndNamesStayText) {
  const CompareResult result{
      .verdict = Verdict::slower,
      .cases = {{"bench",
                 "</testcase>\"a\"\x1b[31m",
                 "time",
                 "s",
                 Verdict::slower,
                 1e-3,
                 1.2e-3,
                 1.2,
                 {{1.19, 1.21}}},
                {"bench", "launch", "time", "s", Verdict::unsure, 1e-3, 1e-3, 1.0, {{0.9, 1.1}}},
                {"bench", "copy", "time", "s", Verdict::faster, 1e-3, 9e-4, 0.9, {{0.89, 0.91}}}},
      .before = {.name = "main"},
      .after = {.name = "topic"}};
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(to_junit(result).c_str()));
  const auto text_at = [&](const char* path) { return pugi::xpath_query(path).evaluate_string(document); };
  EXPECT_EQ(text_at("//testsuite[@tests=3][@failures=1][@skipped=1]/@name"), "topic against main");
  EXPECT_EQ(text_at("//testcase[failure]/@name"), R"(</testcase>"a"\x1b[31m)");
  EXPECT_EQ(text_at("//failure"), "1.000 ms -> 1.200 ms, +20.0% (+19.0 to +21.0)");
  EXPECT_EQ(text_at("//testcase[skipped]/@name"), "launch");
  EXPECT_EQ(text_at("//testcase[not(failure | skipped)]/@name"), "copy");
}

}  // namespace
}  // namespace culprit::report
