#include "Server/PublishedFindings.h"

#include <gmock/gmock.h>

namespace culint::server {
namespace {

const Name File("/a.cu");

Location placeOf(StringRef Text, StringRef Word) {
  Position At = EditorLines(Text).positionOf(Text.rfind(Word));
  return {File, At.Line, static_cast<uint16_t>(At.Column),
          static_cast<uint16_t>(Word.size())};
}

TEST(ServerLines, CountsBytesAndCodeUnits) {
  StringRef Text = "\xEF\xBB\xBF"
                   "a\r\né😀x\r\xE9y\n";
  EditorLines In(Text);
  EXPECT_EQ(In.offsetOf(Position{1, 1}), Text.find('a'));
  EXPECT_EQ(In.cursorOf(Text.find('a')), (Cursor{0, 1}));
  EXPECT_EQ(In.positionOf(Text.find('x')), (Position{2, 7}));
  EXPECT_EQ(In.cursorOf(Text.find('x')), (Cursor{1, 3}));
  EXPECT_EQ(In.offsetOf(Cursor{1, 3}), Text.find('x'));
  EXPECT_EQ(In.cursorOf(Text.find('y')), (Cursor{2, 1}));
  EXPECT_EQ(In.lineEnd(), "\r\n");
}

TEST(ServerLines, TakesWhatIsBeyondForTheEnd) {
  EditorLines In("ab\r\ncd");
  EXPECT_EQ(In.offsetOf(Cursor{0, 99}), 2U);
  EXPECT_EQ(In.offsetOf(Cursor{99, 0}), 6U);
  EXPECT_EQ(In.offsetOf(Position{1, 99}), 2U);
  EXPECT_EQ(In.offsetOf(Position{99, 1}), 6U);
}

TEST(ServerShift, FollowsAWord) {
  StringRef Before = "a;\n  free(p);\n  free(p);\nb;\n";
  for (StringRef After :
       {"\n\na;\n  free(p);\n  free(p);\nb;\n", "  free(p);\n  free(p);",
        "a;\n  free(p);\n  x(); free(p);\nb;\n",
        "a;\n  free(p);\n  frob(p);\n  free(p);\nb;\n",
        "x;\ny;\n    free(p);\n\n    free(p);\nz;\n"}) {
    Location Where = placeOf(Before, "free");
    Shift Change(File, Before, After);
    EXPECT_FALSE(Change.deletes(Where)) << After.str();
    Change.move(Where);
    EXPECT_EQ(Where, placeOf(After, "free")) << After.str();
  }
}

TEST(ServerShift, KnowsADeletedLine) {
  StringRef Before = "a;\n  free(p);\n  frob(p);\n";
  EXPECT_TRUE(
      Shift(File, Before, "a;\n  frob(p);\n").deletes(placeOf(Before, "free")));
  EXPECT_FALSE(Shift(File, Before, "a;\n  (p);\n  frob(p);\n")
                   .deletes(placeOf(Before, "free")));
}

TEST(ServerShift, GivesUpAnEditOfChangedText) {
  Edit Moved{File, {1, 1}, {1, 5}, "cudaFree"}, Spoilt = Moved;
  EXPECT_TRUE(Shift(File, "free(p);", "\n free(p);").move(Moved));
  EXPECT_EQ(Moved.Begin, (Position{2, 2}));
  EXPECT_EQ(Moved.End, (Position{2, 6}));
  EXPECT_FALSE(Shift(File, "free(p);", "frob(p);").move(Spoilt));
}

std::vector<Finding> onLines(ArrayRef<uint32_t> Numbers) {
  std::vector<Finding> Result;
  for (uint32_t Line : Numbers)
    Result.push_back({.Of = allRules().front(), .Where = {File, Line, 1, 0}});
  return Result;
}

TEST(ServerPublishedFindings, TakesOnlyWhatADraftChanges) {
  PublishedFindings B;
  auto Shown = [&] {
    std::vector<uint32_t> Numbers;
    for (const Finding &F : B.Shown)
      Numbers.push_back(F.Where.Line);
    return Numbers;
  };
  // Only the project shows 1, and only the unit alone shows 3.
  B.takeWhole({.Findings = onLines({1, 2})});
  B.takeDraft("a.cu", onLines({2, 3}), /*IsEdited=*/false);
  EXPECT_THAT(Shown(), testing::ElementsAre(1, 2));
  B.takeDraft("a.cu", onLines({3, 4}), /*IsEdited=*/true);
  EXPECT_THAT(Shown(), testing::ElementsAre(1, 4));
  B.takeWhole({}, allRules().back());
  EXPECT_THAT(Shown(), testing::ElementsAre(1, 4));
}

} // namespace
} // namespace culint::server
