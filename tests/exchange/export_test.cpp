#include "exchange/export.hpp"

#include <cmath>
#include <sstream>

#include <rapidcheck.h>

#include "exchange/import.hpp"
#include "support/error_matchers.hpp"

namespace culprit::exchange {
namespace {

using testing::HasSubstr;

const Time noon{std::chrono::seconds(1'710'417'600)};

db::Batch history_of(const std::string& name, const std::vector<double>& samples) {
  db::Batch batch{.commits = {{"a", "-O3, \"fast\"", "", noon}, {"b"}}};
  for (const char* commit : {"a", "a", "b"}) {
    batch.runs.push_back({{"H100", "Xeon, 2 sockets"},
                          noon,
                          {.commit = commit,
                           .environment = {"cuda-13", "nvcc 13.0\ng++ 12", "580", R"({"clock":1980})"},
                           .workload = "bench",
                           .workload_hash = "1e5",
                           .readings = {{name, "time", "s", Better::lower, true, samples},
                                        {name, "hits", "count", Better::higher, false, {3}}}}});
  }
  return batch;
}

std::string written(const db::Batch& batch, void (*write)(const RunSource&, std::ostream&)) {
  std::ostringstream out;
  write(
      [&](const RunVisitor& visit) {
        for (const db::LooseRun& loose : batch.runs) {
          visit(*std::ranges::find(batch.commits, loose.run.commit, &db::Commit::hash), loose);
        }
      },
      out);
  return out.str();
}

bool survives(const db::Batch& batch, void (*write)(const RunSource&, std::ostream&)) {
  const db::Batch back = read_history(written(batch, write)).batch;
  return back.commits == batch.commits && back.runs == batch.runs;
}

TEST(Export, ThenImportLosesNothing) {
  EXPECT_TRUE(rc::check([] {
    const auto name = *rc::gen::nonEmpty(
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab1 ,;\"'=+-@#{\t\r\n\\"))));
    auto samples = *rc::gen::nonEmpty<std::vector<double>>();
    for (double& sample : samples) sample = std::ldexp(sample / 3, *rc::gen::inRange(-90, 20));
    RC_ASSERT(survives(history_of(name, samples), write_long_csv));
    RC_ASSERT(survives(history_of(name, samples), write_data_js));
  }));
}

TEST(Export, LongCsvKeepsAuthorsAndNamesThatAreNotUtf8) {
  db::Batch batch = history_of("caf\xe9", {1.234});
  batch.commits[0].author = "Ada";
  EXPECT_TRUE(survives(batch, write_long_csv));
}

TEST(Export, ANameThatLooksLikeAFormulaStaysText) {
  const db::Batch batch = history_of("=1+1", {-2});
  EXPECT_THAT(written(batch, write_long_csv), HasSubstr(",'=1+1,time,-2,s,"));
  EXPECT_THAT(written(batch, write_wide_csv), HasSubstr(",'=1+1 (s),"));
}

TEST(Export, AWideFileHasEachCommitsMedianAndReadsBack) {
  db::Batch batch = history_of("copy", {1, 2, 9});
  batch.runs[1].run.readings[0].samples = {4};
  batch.runs[2].run.readings.pop_back();
  const std::string text = written(batch, write_wide_csv);
  EXPECT_EQ(text, "commit,date,copy (s),copy [hits: count]\na,2024-03-14T12:00:00Z,3,3\nb,,2,\n");
  EXPECT_EQ(written(read_history(text).batch, write_wide_csv), text);
}

TEST(Export, AWideFileNeverMixesTestbeds) {
  db::Batch batch = history_of("copy", {1});
  batch.runs[1].testbed.gpu = "A100";
  EXPECT_THAT([&] { written(batch, write_wide_csv); }, test::fails_with("several testbeds", "--testbed"));
}

}  // namespace
}  // namespace culprit::exchange
