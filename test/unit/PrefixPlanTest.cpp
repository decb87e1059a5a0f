#include "Driver/PrefixPlan.h"

#include <gmock/gmock.h>

namespace culint {
namespace {

using testing::ElementsAre;

SurveyedUnit including(const Unit &U, ArrayRef<StringRef> Headers) {
  SurveyedUnit Result{&U, "family", {}, {}, 0};
  for (StringRef Header : Headers)
    Result.Found.Headers.push_back(
        {Name("/usr/" + Header.str()), 1000, Name(Header), {}});
  return Result;
}

TEST(PrefixPlan, SharesOnlyWhatEachUnitIncludes) {
  Unit U;
  std::vector<SurveyedUnit> Units = {including(U, {"a", "b"}),
                                     including(U, {"c", "a"}),
                                     including(U, {"a"}), including(U, {"d"})};
  std::vector<Prefix> Planned = planPrefixes(Units, {});
  ASSERT_EQ(Planned.size(), 1U);
  EXPECT_THAT(Planned[0].Spellings, ElementsAre(Name("a")));
  EXPECT_TRUE(Units[0].Chosen && Units[1].Chosen && Units[2].Chosen);
  EXPECT_FALSE(Units[3].Chosen);
}

TEST(PrefixPlan, OnlyMacrosThatALibraryTestsKeepUnitsApart) {
  Unit Plain, Other;
  Other.Flags = {"-DMODE=2"};
  std::vector<SurveyedUnit> Units = {including(Plain, {"a"}),
                                     including(Other, {"a"})};
  EXPECT_EQ(planPrefixes(Units, {}).size(), 1U);
  Units[1].Found.TestedMacros = {Name("MODE")};
  EXPECT_TRUE(planPrefixes(Units, {}).empty());
}

TEST(Relocation, MovesBothFoldersAndNoLookalike) {
  Relocation Here("/a/src", "/a/src/build"), There("/b", "/c");
  EXPECT_EQ(There.local(Here.portable("-I/a/src/x /a/src/build/y /a/src2")),
            "-I/b/x /c/y /a/src2");
}

} // namespace
} // namespace culint
