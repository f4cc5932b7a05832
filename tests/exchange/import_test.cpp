#include "exchange/import.hpp"

#include <fmt/format.h>

#include "support/error_matchers.hpp"

namespace culprit::exchange {
namespace {

using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;

// The commits in order, then each reading: "a b | a copy 1e-06 s".
std::string summary(const std::string& text, const ImportOptions& options = {.unit = "us"}) {
  const ImportedFile file = read_history(text, options);
  std::string words;
  for (const db::Commit& commit : file.batch.commits) words += commit.hash + " ";
  for (const db::LooseRun& loose : file.batch.runs) {
    for (const Reading& reading : loose.run.readings) {
      words += fmt::format("| {} {} {} {} ", loose.run.commit, reading.case_name,
                           fmt::join(reading.samples, "+"), reading.unit);
    }
  }
  return words;
}

auto reading(const std::string& text) {
  return [text] { (void)read_history(text); };
}

std::string first_date(const std::string& dates, const ImportOptions& options = {}) {
  return format_date(
      read_history("copy;commit;date\n1;a;" + dates, options).batch.commits.front().time.value());
}

const std::string clean = "a b | a copy 0.0012345 s | a scan 2e-06 s | b copy 0.002 s ";

TEST(Import, ReadsAWideFileHoweverASpreadsheetSavedIt) {
  for (const char* text : {
           "commit,copy,scan\na,1234.5,2\nb,2000,\n",
           "\ufeffsep=;\r\nCommit SHA;copy;scan\r\na;1234,5;2\r\nb;2000;N/A",
           "commit;copy;scan\na;1.234,5;2\nb;2.000;\n",
           "commit\tcopy\tscan\na\t1\u202f234,5\t2\nb\t2 000\t-\n",
           ("Timings; nightly,,\nCommit,a41c9e7,\n,,\ncommit,copy,scan,\n,,,\n"
            "a,\"1,234.5\",2,\nb,\"2,000\",,\nTotal,3234.5,2,\n"),
           "commit,copy (ms),scan [ns]\na,1.2345,2000\nb,2,#DIV/0!\n",
           "commit,copy,scan\n,ms,(s)\na,1.2345,2e-6\n---,---,---\ncommit,copy,scan\nb,2,\n",
           ",commit,notes,copy,scan\n0,a,fine,1.2345 ms,2\u00b5s\n# rebooted\n1,b,,2ms,\n",
       }) {
    EXPECT_EQ(summary(text), clean) << text;
  }
}

TEST(Import, ATitleTellsARateOrASpeedUpFromATime) {
  const ImportedFile file = read_history(
      "commit,GFLOPS,tokens_per_sec,speedup,bandwidth (GB/s),water (ns/day),vs cuBLAS,bandwidth_test\n"
      "a,2,2,2,2,2,2x,2\n",
      {.unit = "ms"});
  std::vector<std::string> series;
  for (const Reading& one : file.batch.runs.at(0).run.readings) {
    series.push_back(fmt::format("{}: {} {}{}", one.case_name, one.samples.at(0), one.unit,
                                 one.better == Better::higher ? "^" : ""));
  }
  EXPECT_THAT(series,
              ElementsAre("GFLOPS: 2 ^", "tokens_per_sec: 2 ^", "speedup: 2 ^", "bandwidth: 2000000000 B/s^",
                          "water: 2 ns/day^", "vs cuBLAS: 2 x^", "bandwidth_test: 0.002 s"));
}

TEST(Import, ACaseThatIsNamedAfterARateMayStillBeATime) {
  EXPECT_EQ(summary("commit,case,time\na,bandwidth,2\n"), "a | a bandwidth 2e-06 s ");
  EXPECT_EQ(summary("commit,test_throughput\na,2\n"), "a | a test_throughput 2e-06 s ");
}

TEST(Import, ReadsALongFileWhateverItsColumnsAreCalled) {
  for (const char* text :
       {"commit,case,value\na,copy,1234.5\na,scan,2\nb,copy,2000\n",
        "Unit;Value;Benchmark;Revision\nms;1,2345;copy;a\nns;2000;scan;a\ns;0,002;copy;b\n",
        "sha,name,time_ms,iterations\na,copy,1.2345,9\nb,copy,2,9\na,scan,0.002,9\n",
        "commit,metric,value\na,copy,1234.5\na,scan,2\nb,copy,2000\n",
        "commit,kernel,time_us\na,copy,1234.5\na,scan,2\nb,copy,2000\n"}) {
    EXPECT_EQ(summary(text), clean) << text;
  }
}

TEST(Import, ALongFilesOtherColumnsAreNamedAndATimeIsNoTestbed) {
  const auto file = read_history("commit,Benchmark,size,Time,CPU\na,copy,64,2.5,2.4\n", {.unit = "us"});
  EXPECT_EQ(file.batch.runs.at(0).testbed, ImportOptions().testbed);
  EXPECT_THAT(file.notes, ElementsAre(HasSubstr(R"(under "Time". Left out: "size", "CPU".)")));
}

TEST(Import, RepeatedRowsAreSamplesInALongFileAndRunsInAWideOne) {
  EXPECT_EQ(summary("commit,case,value\na,x,1\na,x,2\n", {}), "a | a x 1+2  ");
  EXPECT_EQ(summary("commit,x\na,1\na,2\n", {}), "a | a x 1  | a x 2  ");
}

TEST(Import, AFileSortedByCaseKeepsEveryCasesOrder) {
  EXPECT_THAT(summary("commit,case,value\nb,new,1\nd,new,1\na,old,1\nb,old,1\nc,old,1\nd,old,1\n"),
              testing::StartsWith("a b c d |"));
}

TEST(Import, RowsGiveTheOrderUnlessAllDatesRunBackwards) {
  EXPECT_THAT(summary("commit,date,x\nb,2024-01-02,1\na,2024-01-01,1\nc,2024-01-03,1\n"),
              testing::StartsWith("b a c |"));
  EXPECT_THAT(summary("commit,date,x\nc,2024-01-03,1\nb,2024-01-02,1\na,2024-01-02,1\n"),
              testing::StartsWith("a b c |"));
}

TEST(Import, ACaseMayBeNamedLikeAColumnOrEndInBrackets) {
  EXPECT_EQ(summary("commit,gpu,time,sort (large)\na,1,2,3\n", {}),
            "a | a gpu 1  | a time 2  | a sort (large) 3  ");
  EXPECT_EQ(summary("commit,test,latency\na,1,2\n", {}), "a | a test 1  | a latency 2  ");
  EXPECT_EQ(summary("commit,case,latency\na,64,2\n", {}), "a | a 64 2  ");
}

TEST(Import, ReadsDatesAsPeopleSpellThem) {
  for (const char* date : {"2023-10-25T13:53:00+02:00", "2023-10-25 11:53", "2023/10/25 11:53:00.250Z",
                           "25.10.2023 11:53", "2023-10-25 11:53 AM", "25 October 2023 11:53 UTC",
                           "Oct 25, 2023 11:53", "Wed Oct 25 17:23:00 2023 +0530", "1698234780",
                           "1698234780000", "25/10/23 11:53", "10/25/2023 11:53 AM", "45224.49513889"}) {
    EXPECT_EQ(first_date(date), "2023-10-25T11:53:00Z") << date;
  }
  EXPECT_EQ(first_date("20231025"), "2023-10-25T00:00:00Z");
}

TEST(Import, AnAmbiguousDateIsSettledByAnotherOrByTheUser) {
  EXPECT_EQ(first_date("01/02/2024\n1;b;01/13/2024"), "2024-01-02T00:00:00Z");
  EXPECT_EQ(first_date("01/02/2024", {.date_order = DateOrder::day_first}), "2024-02-01T00:00:00Z");
  EXPECT_EQ(first_date("1/2/24 1:53 PM", {.date_order = DateOrder::month_first}), "2024-01-02T13:53:00Z");
  EXPECT_THAT([] { first_date("01/02/2024"); }, fails_with("line 2: the date 01/02/2024", "--dates"));
  EXPECT_THAT([] { first_date("01/13/2024", {.date_order = DateOrder::day_first}); },
              fails_with("line 2: cannot read the date", "check --dates"));
}

TEST(Import, AnAmbiguousNumberIsSettledByTheUser) {
  EXPECT_THAT(reading("commit;x\na;5\nb;1,234\n"), fails_with("line 3: the mark in 1,234", "--decimal"));
  EXPECT_THAT(reading("commit;x\nb;1.234\n"), fails_with("line 2: the mark in 1.234"));
  EXPECT_EQ(summary("commit;x\nb;1.234\n", {.decimal_mark = ','}), "b | b x 1234  ");
  EXPECT_EQ(summary("commit,x\nb,1.234\n", {}), "b | b x 1.234  ");
}

TEST(Import, AnErrorNamesItsLine) {
  EXPECT_THAT(reading("commit,x\na,1\n\nb,1O\n"),
              fails_with("line 4: the value of x, \"1O\", is not a number"));
  EXPECT_THAT(reading("commit,x\na,1\nb,inf\n"), fails_with("line 3"));
  EXPECT_THAT(reading("commit,x\na,1,5\n"), fails_with("line 2: it has 3 cells, but the header has 2"));
  EXPECT_THAT(reading("commit,x,y\na,1,2\nb,1"), fails_with("line 3: it has 2 cells"));
  EXPECT_THAT(reading("commit,x\na,1\n,2\n"), fails_with("line 3: it has no commit"));
  EXPECT_THAT(reading("commit,x\n1.23E+11,1\n"), fails_with("line 2: a spreadsheet has turned"));
  EXPECT_THAT(reading("commit,x\na,\"1\nb,2\n"), fails_with("line 2: a quote is never closed"));
  EXPECT_THAT(reading("commit;x\na;1,5\nb;2.5\n"), fails_with("line 3", "mark decimals with \",\""));
  EXPECT_THAT(reading("commit,date,x\na,2023-02-30,1\n"), fails_with("line 2: cannot read the date"));
  EXPECT_THAT(reading("commit,x,x\na,1,2\n"), fails_with("line 1: two columns are called \"x\""));
  EXPECT_THAT(reading("commit,case,score\na,x,2\n"), fails_with("none called \"value\""));
  EXPECT_THAT(reading("commit,case,value,unit\na,x,1,\xb5s\n"), fails_with("line 2", "CSV UTF-8"));
}

TEST(Import, SaysWhyAFileIsNoHistory) {
  EXPECT_THAT(reading(" \n"), fails_with("empty"));
  EXPECT_THAT(reading("commit,x\n"), fails_with("no values"));
  EXPECT_THAT(reading("name,age\nAda,36\n"), fails_with("no header with a \"commit\" column"));
  EXPECT_THAT(reading({"\xff\xfe"
                       "c\0",
                       4}),
              fails_with("UTF-16", "CSV UTF-8"));
  EXPECT_THAT(reading("PK\x03\x04"), fails_with("spreadsheet's own file"));
}

const std::string data_js = R"(window.BENCHMARK_DATA = {"entries": {"Kernels": [
  {"commit": {"id": "a", "message": "Tile it\n\nBecause.", "timestamp": "2024-03-14T10:00:00+01:00",
              "author": {"name": "Ada", "email": "ada@example.org"}},
   "date": 1710410400000, "tool": "go", "benches": [
     {"name": "Copy", "value": 250, "unit": "ns/op\t 4.000 allocs/op"}, {"name": "Copy", "value": 260, "unit": "ns/op"},
     {"name": "Scan", "value": null, "unit": "ns/op"}, {"name": "Copy", "value": 9, "unit": "ns/op"}]},
  {"commit": {"id": "a"}, "tool": "customBiggerIsBetter",
   "benches": [{"name": "Score", "value": "7", "unit": "points"}]}]}};
)";

TEST(Import, ReadsDataJsWithoutItsAuthors) {
  EXPECT_EQ(summary(data_js), "a | a Copy 2.5e-07+2.6e-07 s | a Copy #2 9e-09 s | a Score 7 points ");
  const db::Batch batch = read_history(data_js).batch;
  EXPECT_THAT(batch.commits,
              ElementsAre(testing::FieldsAre("a", "Tile it", "", parse_date("2024-03-14 09:00", {}), 0)));
  EXPECT_EQ(batch.runs[0].run.workload, "Kernels");
  EXPECT_EQ(format_date(batch.runs[0].measured), "2024-03-14T10:00:00Z");
  EXPECT_EQ(batch.runs[1].run.readings[0].better, Better::higher);
}

TEST(Import, ReadsDataJsWithWindowsLineEnds) {
  EXPECT_EQ(summary("window.BENCHMARK_DATA = {\r\n" + data_js.substr(data_js.find('{') + 1)),
            summary(data_js));
}

TEST(Import, AFaultInDataJsNamesItsLine) {
  std::string text = data_js;
  EXPECT_THAT(reading(text.substr(0, text.find("Scan"))), fails_with("line 6: its JSON is broken"));
  EXPECT_THAT(reading(text.replace(text.find("\"7\""), 3, "\"fast\"")),
              fails_with("line 7: in the run of a, the value of Score is not a number"));
}

TEST(Import, SaysWhatItLeftOutOrAssumed) {
  EXPECT_THAT(read_history("commit,branch,x\na,main,1\nb,main,NA\nSum,,1\n").notes,
              ElementsAre(HasSubstr("\"branch\" holds no numbers"), HasSubstr("Line 4 is a total"),
                          HasSubstr("1 value marked as missing"), HasSubstr("--unit")));
  EXPECT_THAT(read_history("commit,x\na,1\n", {.unit = "mss"}).notes,
              ElementsAre(HasSubstr("as they are: mss")));
}

}  // namespace
}  // namespace culprit::exchange
