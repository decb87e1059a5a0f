#include "Probe/Pair.h"
#include "Rules/Rule.h"

#include <gmock/gmock.h>

namespace culint::probe {
namespace {

TEST(ProbePairs, AreThePatternsOfTheRules) {
  std::vector<std::string> Patterns;
  for (const Rule *R : allRules()) {
    EXPECT_FALSE(R->Patterns.empty()) << R->Id.str();
    for (StringRef Pattern : R->Patterns)
      Patterns.push_back((R->Id + "/" + Pattern).str());
  }
  Expected<std::vector<Pair>> Pairs =
      loadPairs(CULINT_SOURCE_ROOT "/runtime_probes", {});
  ASSERT_TRUE(bool(Pairs)) << toString(Pairs.takeError());
  std::vector<std::string> Names;
  for (const Pair &P : *Pairs)
    Names.push_back(P.Name);
  EXPECT_THAT(Names, testing::UnorderedElementsAreArray(Patterns));
}

} // namespace
} // namespace culint::probe
