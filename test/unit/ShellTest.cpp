#include "Shell/Script.h"
#include "Shell/Unknown.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace culint {
namespace {

using testing::ElementsAre;

/// With a `?` for each unknown.
std::string shown(std::string Text) {
  for (size_t At = 0;
       (At = Text.find(shell::MarkerStart)) != std::string::npos;)
    Text.replace(At, Text.find(shell::MarkerEnd, At) + 1 - At, "?");
  return Text;
}

/// Each command as `directory: word|word`, with "maybe" if it may not run.
std::vector<std::string> split(StringRef Script) {
  std::vector<std::string> Lines;
  for (const Command &C : splitScript(Script, "/top"))
    Lines.push_back(shown(C.Directory + (C.MayNotRun ? ": maybe " : ": ") +
                          llvm::join(C.Arguments, "|")));
  return Lines;
}

/// The arguments of the last command.
std::string last(StringRef Script) {
  std::vector<Command> All = splitScript(Script, "/top");
  return All.empty() ? "" : shown(llvm::join(All.back().Arguments, "|"));
}

TEST(Shell, QuotesAndEscapes) {
  EXPECT_THAT(split(R"(cc -DA=\"x\" "-DB=\"y z\"" '$C' a\ b "" "c\d")"),
              ElementsAre(R"(/top: cc|-DA="x"|-DB="y z"|$C|a b||c\d)"));
}

TEST(Shell, OperatorsSeparateCommands) {
  EXPECT_THAT(
      split("a && b || c; d | e"),
      ElementsAre("/top: a", "/top: b", "/top: maybe c", "/top: d", "/top: e"));
  EXPECT_THAT(split("if a; then b; fi"),
              ElementsAre("/top: a", "/top: maybe b"));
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

TEST(Shell, SubstitutionsAreUnknownUnlessTheTextDecidesThem) {
  EXPECT_EQ(last("cc `one` -I$(two $(three))/x a.c"), "cc|?|-I?/x|a.c");
  EXPECT_EQ(last("cc $(dirname a/b.c) $(basename a/b.c .c) $(cd /usr && pwd) "
                 "$(echo 1 2)"),
            "cc|a|b|/usr|1|2");
  EXPECT_EQ(last("F=$(ls); G=\"x $F\"; cc $G"), "cc|x|?");
  EXPECT_EQ(split("out=$(cc a.c 2>&1)").front(), "/top: cc|a.c");
}

TEST(Shell, EveryFormOfAssignment) {
  for (StringRef Setting :
       {"F=-a; F+=' -b'", "readonly F='-a -b'", "declare -r F='-a -b'",
        ": \"${F:=-a -b}\"", "F=\"-a\n  -b\"", "export \"F=-a -b\"",
        "f() { F='-a -b'; }; f", "F='-a -b'; f() { local F=1; }; f",
        "F='-a -b'; F=1 x", "F='-a -b'; (F=1)", "eval 'F=\"-a -b\"'"})
    EXPECT_EQ(last((Setting + "\ncc $F").str()), "cc|-a|-b") << Setting.str();
  EXPECT_EQ(last("F=(a 'b c'\n d) # e\nF+=(f)\ncc \"${F[@]}\" $F"),
            "cc|a|b c|d|f|a");
  EXPECT_EQ(last("F=1; unset F; cc \"$@\" ${F:+x} ${F-y} {a,b}.c"),
            "cc|y|a.c|b.c");
}

TEST(Shell, OnlyExportsReachAProgram) {
  std::vector<Command> All = splitScript("A=1; export B=2; C=3 x; y", "/");
  ASSERT_EQ(All.size(), 2U);
  EXPECT_EQ(lookupIn(All[0].Exported.get(), "A"), std::nullopt);
  EXPECT_EQ(lookupIn(All[0].Exported.get(), "C"), "3");
  EXPECT_EQ(lookupIn(All[1].Exported.get(), "B"), "2");
  EXPECT_EQ(lookupIn(All[1].Exported.get(), "C"), std::nullopt);
}

TEST(Shell, ATestThatTheTextDecidesChoosesOneWay) {
  for (StringRef Choice :
       {"if [ \"$1\" = cpu ]; then F=no; else F=yes; fi",
        "if test -z a; then :; elif [[ ab == a* && 2 -gt 1 ]]; then F=yes; fi",
        "F=yes; [ -n \"$NOT_SET\" ] && F=no", "F=no; ! true || F=yes",
        "case a.cu in *.c | *.h) F=no ;; *.cu) F=yes ;; *) F=no ;; esac",
        "set -- -x -y; while [ $# -gt 0 ]; do F=yes; shift; done",
        "for F in no yes no; do [ $F = no ] || break; done",
        "F=yes; if ask; then F=no; exit 1; fi"})
    EXPECT_EQ(last((Choice + "\ncc $F").str()), "cc|yes") << Choice.str();
}

TEST(Shell, WhatAnUndecidedTestSetsIsUnknown) {
  for (StringRef Choice :
       {"if ask; then F=a; fi", "ask && F=a", "ask || F=a", "[ -f app ] && F=a",
        "case $(ask) in x) F=a ;; esac", "read -r F", "F=$((1 + 1))",
        "f() { ask && return; F=a; }; f", ". ./absent.sh",
        "for x in $(ask); do F=a; done"})
    EXPECT_EQ(last((Choice + "\ncc $F").str()), "cc|?") << Choice.str();
  EXPECT_EQ(last("if ask; then F=a; else F=a; fi; cc $F"), "cc|a");
  EXPECT_EQ(split("set -e\n[ -d b ] && cd b\ncc").back(), "?: cc");
}

TEST(Shell, AScriptKeepsItsShell) {
  EXPECT_EQ(split("mkdir -p b && cd b\ncc").back(), "/top/b: cc");
  EXPECT_EQ(split("#!/bin/sh\ncd a && x\ncc").back(), "/top/a: cc");
  EXPECT_THAT(split("#!/bin/sh\nx\nexit\ny"), ElementsAre("/top: x"));
  EXPECT_THAT(split("x; exit 0\ny"), ElementsAre("/top: x", "/top: y"));
  EXPECT_EQ(last("#!/bin/sh\n[ -n \"$1\" ] || exit 1\ncc $1"), "cc|?");
}

TEST(Shell, HereDocumentsAreTextUnlessAShellGetsThem) {
  EXPECT_THAT(split("cat >a <<'E'\ncc it's\nE\nld"),
              ElementsAre("/top: cat", "/top: ld"));
  EXPECT_THAT(split("sh <<E\ncc\nE\necho ld | sh"),
              ElementsAre("/top: cc", "/top: ld"));
}

TEST(Shell, AFunctionRunsOnlyIfSomethingMayCallIt) {
  EXPECT_THAT(split("f() { cc \"$@\"; }\ng() { ld; }\nf a 'b c'"),
              ElementsAre("/top: cc|a|b c"));
  EXPECT_EQ(split("one() { cc $1; }\nls | parallel one").back(),
            "/top: maybe cc|?");
}

TEST(Shell, ATraceIsExpandedAlready) {
  EXPECT_THAT(split("+ F=-a -b\n+ for f in a\n+ cd b\n++ '[' x ']'\n"
                    "+ cc '-DA=$x y' -DB=\"z\" -DC=(1)"),
              ElementsAre("/top/b: cc|-DA=$x y|-DB=\"z\"|-DC=(1)"));
}

TEST(Shell, ATildeIsTheHomeFolder) {
  EXPECT_EQ(last("HOME=/h; D=~/d; cc ~/a.c '~/b' -I~/c $D"),
            "cc|/h/a.c|~/b|-I~/c|/h/d");
}

TEST(Shell, LoopsAreUnrolled) {
  EXPECT_THAT(split("cd /usr && for f in a b; do cc $f; done\nld"),
              ElementsAre("/usr: cc|a", "/usr: cc|b", "/top: ld"));
  EXPECT_THAT(split("for d in 1 2\ndo\n for f in a b; do\n  cc $d$f\n done\n"
                    " x\ndone; ld"),
              ElementsAre("/top: cc|1a", "/top: cc|1b", "/top: x",
                          "/top: cc|2a", "/top: cc|2b", "/top: x", "/top: ld"));
}

TEST(Shell, ChatterIsNoLoop) {
  EXPECT_EQ(split("for use in any build\nif it fails (see above\ncc\ndone")[3],
            "/top: cc");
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
