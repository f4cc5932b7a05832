#include <gmock/gmock.h>

#include "base/duration.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "support/error_matchers.hpp"
#include "support/shell.hpp"
#include "support/temp_folder.hpp"

namespace culprit {
namespace {

TEST(Text, PrintableShowsEscapesAndInvalidBytesAndKeepsOtherScripts) {
  EXPECT_EQ(printable("\x1b[31m\xff 速度\n"), "\\x1b[31m\\xff 速度\\x0a");
}

TEST(Text, ShortenCountsColumns) {
  EXPECT_EQ(shorten("速度速度", 5), "速度…");
  EXPECT_EQ(shorten("abcde", 5), "abcde");
}

TEST(Text, AQuotedWordReachesTheProgramUnchanged) {
  const std::string word = "it's $(a) `b` \"c\" *";
  EXPECT_EQ(test::shell("/", "printf %s " + shell_quote(word)), word);
}

TEST(Text, ACaseNameWithBracketsMatchesItself) {
  EXPECT_TRUE(glob_matches("axes [Device=0]", "axes [Device=0]"));
  EXPECT_TRUE(glob_matches("attention*", "attention/f16/4096"));
  EXPECT_FALSE(glob_matches("copy", "copy/f32"));
}

TEST(Text, TheHashKeepsItsPartsApart) { EXPECT_NE(hash_of({"ab", "c"}), hash_of({"a", "bc"})); }

TEST(Duration, ReadsTheUsualSpellings) {
  EXPECT_EQ(parse_duration("90"), Seconds(90));
  EXPECT_EQ(parse_duration("500ms"), Seconds(0.5));
  EXPECT_EQ(parse_duration("1h30m"), Seconds(5400));
  EXPECT_EQ(parse_duration("2 Hours"), Seconds(7200));
  for (const auto* bad : {"", "-5", "5 parsecs", "m", "1h30", "nan"})
    EXPECT_FALSE(parse_duration(bad)) << bad;
}

TEST(Files, AFileOverTheLimitIsRefused) {
  const test::TempFolder folder;
  write_file(folder / "a/big", std::string(mebibyte + 1, 'x'));
  EXPECT_THAT([&] { return read_file(folder / "a/big", mebibyte); }, test::fails_with("limit of 1 MiB"));
}

TEST(Files, LastLinesGivesTheEndOfALog) {
  const test::TempFolder folder;
  write_file(folder / "log", "one\ntwo\nthree\n");
  EXPECT_EQ(last_lines(folder / "log", 2), "two\nthree");
  EXPECT_EQ(last_lines(folder / "missing", 2), "");
}

}  // namespace
}  // namespace culprit
