#include "Build/Shell.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace culint {
namespace {

using testing::ElementsAre;

/// Each command as `directory: word|word`.
std::vector<std::string> split(StringRef Script) {
  std::vector<std::string> Lines;
  for (const Command &C : splitScript(Script, "/top"))
    Lines.push_back(C.Directory + ": " + llvm::join(C.Arguments, "|"));
  return Lines;
}

TEST(Shell, QuotesAndEscapes) {
  EXPECT_THAT(split(R"(cc -DA=\"x\" "-DB=\"y z\"" '$C' a\ b "" "c\d")"),
              ElementsAre(R"(/top: cc|-DA="x"|-DB="y z"|$C|a b||c\d)"));
}

TEST(Shell, OperatorsSeparateCommands) {
  EXPECT_THAT(
      split("a && b || c; d | e"),
      ElementsAre("/top: a", "/top: b", "/top: c", "/top: d", "/top: e"));
  EXPECT_THAT(split("if a; then b; fi"),
              ElementsAre("/top: a", "/top: b", "/top: fi"));
}

TEST(Shell, RedirectionsAndCommentsAreNotArguments) {
  EXPECT_THAT(split("# a\ncc x >log 2>&1 <in y#z # w"),
              ElementsAre("/top: cc|x|y#z"));
}

TEST(Shell, ColorsAreNotPartOfWords) {
  EXPECT_THAT(split("\x1B[1;32mcc\x1B[0m a\x1B[K\n\x1B[mld b\x1B["),
              ElementsAre("/top: cc|a", "/top: ld|b"));
}

TEST(Shell, LinesContinueWithAnyEnding) {
  EXPECT_THAT(split("cc a \\\n b \\\r\n c\rld\r\n"),
              ElementsAre("/top: cc|a|b|c", "/top: ld"));
}

TEST(Shell, ALoneQuoteSpoilsOnlyItsLine) {
  EXPECT_EQ(split("can't find \"it\ncc a").back(), "/top: cc|a");
}

TEST(Shell, CdInAListLastsForTheLine) {
  EXPECT_THAT(split("cd a && x\ny\n(cd b; z); w"),
              ElementsAre("/top/a: x", "/top: y", "/top/b: z", "/top: w"));
}

TEST(Shell, CdAloneLasts) {
  EXPECT_THAT(split("cd a\nx\ncd -\ny\npushd b >/dev/null\nz\npopd\nw"),
              ElementsAre("/top/a: x", "/top: y", "/top/b: z", "/top: w"));
}

TEST(Shell, MakeSaysWhereItIs) {
  EXPECT_THAT(split("make[1]: Entering directory '/o ne'\nx\n"
                    "gmake[2]: Entering directory `/two'\ny\n"
                    "gmake[2]: Leaving directory `/two'\nz\n"
                    "make[1]: Leaving directory '/o ne'\nw"),
              ElementsAre("/o ne: x", "/two: y", "/o ne: z", "/top: w"));
}

TEST(Shell, MakeSaysWhereItIsInAnyLanguage) {
  EXPECT_THAT(split("make: Verzeichnis „/usr“ wird betreten\n"
                    "make[1]: Verzeichnis „/usr“ wird betreten\n"
                    "make[1]: „/dev/null“ ist bereits aktuell.\n"
                    "make[1]: Verzeichnis „/usr“ wird verlassen\nx\n"
                    "make: Verzeichnis „/usr“ wird verlassen\ny"),
              ElementsAre("/usr: x", "/top: y"));
  EXPECT_THAT(
      split("make\u00A0: on entre dans le répertoire «\u00A0/usr\u00A0»\nx"),
      ElementsAre("/usr: x"));
  EXPECT_THAT(split("make: 进入目录“/usr”\nx\nmake: 离开目录“/usr”\ny"),
              ElementsAre("/usr: x", "/top: y"));
}

TEST(Shell, VariablesSplitUnlessQuoted) {
  EXPECT_THAT(split("F='-a -b'\nG=$F\ncc $G \"${F}\" -I$PWD/i -L$(pwd)"),
              ElementsAre("/top: cc|-a|-b|-a -b|-I/top/i|-L/top"));
}

TEST(Shell, SubstitutionsAreRecordedAndNotRun) {
  std::vector<Command> Commands =
      splitScript("cc `one` $(two $(three)) a.c\nld", "/");
  ASSERT_EQ(Commands.size(), 2U);
  EXPECT_THAT(Commands[0].Arguments, ElementsAre("cc", "a.c"));
  EXPECT_THAT(Commands[0].NotRun, ElementsAre("one", "two $(three)"));
  EXPECT_TRUE(Commands[1].NotRun.empty());
}

TEST(Shell, LoopsAreUnrolled) {
  EXPECT_THAT(split("cd /usr && for f in a b; do cc $f; done\nld"),
              ElementsAre("/usr: cc|a", "/usr: cc|b", "/top: ld"));
  EXPECT_THAT(split("for d in 1 2\ndo\n for f in a b; do\n  cc $d$f\n done\n"
                    " while x; do y; done\ndone; ld"),
              ElementsAre("/top: cc|1a", "/top: cc|1b", "/top: x", "/top: y",
                          "/top: cc|2a", "/top: cc|2b", "/top: x", "/top: y",
                          "/top: ld"));
}

TEST(Shell, ChatterIsNoLoop) {
  EXPECT_THAT(split("for use in any build\ncc\ndone"),
              ElementsAre("/top: cc", "/top: done"));
}

TEST(Shell, ValuesAreTrimmed) {
  EXPECT_THAT(
      split("F=a/b/c.d.cu\ncc ${F%.*} ${F%%.*} ${F#*/} ${F##*/} "
            "${F%.x} ${NOT_SET:-e}"),
      ElementsAre("/top: cc|a/b/c.d|a/b/c|b/c.d.cu|c.d.cu|a/b/c.d.cu|e"));
}

TEST(Shell, AutomakeFindsItsSource) {
  EXPECT_THAT(split("cc `test -f 'a.c' || echo '../src/'`a.c"),
              ElementsAre("/top: cc|../src/a.c"));
}

} // namespace
} // namespace culint
