#include "Precompile/PrefixPlan.h"

#include <deque>
#include <gmock/gmock.h>

namespace culint {
namespace {

using testing::ElementsAre;

class PrefixPlan : public testing::Test {
protected:
  /// Each header is large enough to be worth precompiling for two views.
  SurveyedUnit &add(ArrayRef<StringRef> Headers, size_t Times = 1) {
    SurveyedUnit &Added = Units.emplace_back(SurveyedUnit{&Plain, "family"});
    for (StringRef Header : Headers)
      Added.Found.Headers.push_back(
          {Name("/usr/" + Header.str()), 10'000'000, Name(Header), {}});
    Views.insert(Views.end(), Times, {&Added});
    return Added;
  }

  std::vector<Prefix> plan(ArrayRef<Prefix> Existing = {}) {
    for (PlannedView &Each : Views)
      Each.Chosen.reset();
    return planPrefixes(Views, /*IsForDevice=*/false, Existing);
  }

  Unit Plain;
  std::deque<SurveyedUnit> Units;
  std::vector<PlannedView> Views;
};

TEST_F(PrefixPlan, SharesOnlyWhatEachUnitIncludes) {
  add({"a", "b"});
  add({"c", "a"});
  add({"a"});
  add({"d"});
  std::vector<Prefix> Planned = plan();
  ASSERT_EQ(Planned.size(), 1U);
  EXPECT_THAT(Planned[0].Spellings, ElementsAre(Name("a")));
  EXPECT_TRUE(Views[0].Chosen && Views[1].Chosen && Views[2].Chosen);
  EXPECT_FALSE(Views[3].Chosen);
}

TEST_F(PrefixPlan, OnlyMacrosThatALibraryTestsKeepUnitsApart) {
  Unit Other;
  Other.Flags = {"-DMODE=2"};
  add({"a"});
  add({"a"}).U = &Other;
  EXPECT_EQ(plan().size(), 1U);
  Units[1].Found.TestedMacros = {Name("MODE")};
  EXPECT_TRUE(plan().empty());
}

TEST_F(PrefixPlan, WhatPrefixesShareIsALayerOfItsOwn) {
  add({"b", "a"}, 3);
  add({"a", "c"}, 3);
  std::vector<Prefix> Planned = plan();
  ASSERT_EQ(Planned.size(), 2U);
  EXPECT_THAT(Planned[0].Spellings, ElementsAre(Name("a"), Name("b")));
  EXPECT_THAT(Planned[1].Spellings, ElementsAre(Name("a"), Name("c")));
  for (const Prefix &P : Planned)
    EXPECT_THAT(P.upTo(0).Spellings, ElementsAre(Name("a")));
}

TEST_F(PrefixPlan, BuildsOnWhatExists) {
  add({"a", "b"}, 2);
  std::vector<Prefix> Planned = plan({{.Family = "family",
                                       .Spellings = {Name("b")},
                                       .Paths = {Name("/usr/b")}}});
  ASSERT_EQ(Planned.size(), 1U);
  EXPECT_THAT(Planned[0].Spellings, ElementsAre(Name("b"), Name("a")));
  EXPECT_THAT(Planned[0].Below, ElementsAre(1));
}

TEST_F(PrefixPlan, AViewThatIsNotExpectedOnlyTakesWhatIsThere) {
  add({"a"}, 2);
  Views[1].IsExpected = false;
  EXPECT_TRUE(plan().empty());
  add({"a"});
  EXPECT_EQ(plan().size(), 1U);
  EXPECT_TRUE(Views[1].Chosen);
}

TEST(Relocation, MovesBothFoldersAndNoLookalike) {
  Relocation Here("/a/src", "/a/src/build"), There("/b", "/c");
  EXPECT_EQ(There.local(Here.portable("-I/a/src/x /a/src/build/y /a/src2")),
            "-I/b/x /c/y /a/src2");
}

} // namespace
} // namespace culint
