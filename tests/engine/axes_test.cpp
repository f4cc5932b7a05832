// What the follow-up makes of a finer axis, whatever its kind.
#include "fixture.hpp"
#include "investigate/axis.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The nodes of the axis that the next culprit opens. It throws without any.
std::optional<std::vector<std::string>> planted_nodes;

std::optional<investigate::Axis> open_planted(const investigate::Investigation&,
                                              const investigate::Culprit& culprit, Finding& finding,
                                              Caveats&) {
  if (!planted_nodes) return {};
  if (planted_nodes->empty()) throw Error("its branch is gone");
  std::vector<Revision> revisions;
  for (const auto& commit : *planted_nodes) revisions.push_back(culprit.source.revision_at(commit));
  const auto place_of = [outer = finding.commits()](const engine::Nodes& nodes) {
    return AlongAxis{outer, "step", {std::to_string(nodes.front())}};
  };
  return investigate::Axis{
      .stage = "planted", .range = engine::Range::chain(revisions), .place_of = place_of};
}

const investigate::FinerAxis planted(0, open_planted);

class Finer : public EngineTest {
 protected:
  Finer() { change_at_five("work 100.0 us", "work 130.0 us"); }
  ~Finer() override { planted_nodes.reset(); }
};

TEST_F(Finer, AnAxisIsSearchedAndNamesItsPointWithinTheCulprit) {
  planted_nodes = {commits[2], commits[3], commits[6], commits[7]};
  const auto result = bisect();
  EXPECT_THAT(blamed(result), ElementsAre(5));
  EXPECT_THAT(std::get<AlongAxis>(result.findings.at(0).place).suspects, ElementsAre("2"));
}

TEST_F(Finer, ItsOnlyPointIsNotBlamedUnmeasured) {
  planted_nodes = {commits[2], commits[3]};
  EXPECT_NE(bisect().findings.at(0).as<AmongCommits>(), nullptr);
}

TEST_F(Finer, OneThatFailsToOpenOrHasNoPointLeavesTheCulprit) {
  planted_nodes = std::vector{commits[4]};
  EXPECT_THAT(blamed(bisect()), ElementsAre(5));
  planted_nodes->clear();
  const auto result = bisect();
  EXPECT_THAT(blamed(result), ElementsAre(5));
  EXPECT_THAT(sentences_of(result.caveats), ElementsAre(HasSubstr("its branch is gone")));
}

}  // namespace

}  // namespace culprit
