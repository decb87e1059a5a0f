#include "Probe/Patch.h"

#include <gtest/gtest.h>

namespace culint::probe {
namespace {

/// The files as "name=text;", or the error.
std::string patched(StringRef Diff) {
  Expected<Sources> Files = applyPatch({{"a", "1\n2\n\n4\n5\n"}}, Diff);
  if (!Files)
    return toString(Files.takeError());
  std::string Shown;
  for (const auto &[Name, Text] : *Files)
    Shown += Name + "=" + Text + ";";
  return Shown;
}

std::string withHunks(StringRef Hunks) {
  return patched("--- faulty/a\n+++ fixed/a\n" + Hunks.str());
}

TEST(ProbePatch, AppliesHunksInTurn) {
  EXPECT_EQ(withHunks("@@ -1,2 +1 @@\n-1\n 2\n@@ -5 +4,2 @@ context\n 5\n+6\n"),
            "a=2\n\n4\n5\n6\n;");
}

TEST(ProbePatch, InsertsAfterAnEmptyRange) {
  EXPECT_EQ(withHunks("@@ -0,0 +1 @@\n+0\n"), "a=0\n1\n2\n\n4\n5\n;");
  EXPECT_EQ(withHunks("@@ -2,0 +3 @@\n+x\n"), "a=1\n2\nx\n\n4\n5\n;");
}

TEST(ProbePatch, TakesAnEmptyLineAsContext) {
  EXPECT_EQ(withHunks("@@ -2,3 +2,2 @@\n 2\n\n-4\n"), "a=1\n2\n\n5\n;");
}

TEST(ProbePatch, AddsAndRemovesFilesAsDiffAndGitWriteThem) {
  EXPECT_EQ(patched("diff -ruN faulty/a fixed/a\n"
                    "--- faulty/a\t2026-01-01\n+++ fixed/a\t1970-01-01\n"
                    "@@ -1,5 +0,0 @@\n-1\n-2\n-\n-4\n-5\n"
                    "diff --git a/b b/b\nnew file mode 100644\nindex 0..1\n"
                    "--- /dev/null\n+++ b/b\n@@ -0,0 +1 @@\n+new\n"),
            "b=new\n;");
}

TEST(ProbePatch, KeepsNewFilesInTheFolder) {
  EXPECT_EQ(patched("--- /dev/null\n+++ ../../b\n@@ -0,0 +1 @@\n+new\n"),
            "a=1\n2\n\n4\n5\n;b=new\n;");
}

TEST(ProbePatch, RefusesAHunkThatDoesNotFitExactly) {
  for (StringRef Hunk : {"@@ -1 +1 @@\n-2\n+x\n", "@@ -9 +9 @@\n-5\n+x\n",
                         "@@ -1,2 +1,2 @@\n 1\n", "@@ -1 +1 @@\n?1\n",
                         "@@ -1 +1 @@\n+x\n+y\n-1\n"})
    EXPECT_EQ(withHunks(Hunk),
              "a: '" + Hunk.split('\n').first.str() + "' does not fit");
}

TEST(ProbePatch, RefusesWhatIsNoDiff) {
  EXPECT_EQ(withHunks("@@ one @@\n"), "a: '@@ one @@' is not a hunk's header");
  EXPECT_EQ(withHunks("@@ -1 +1 @@\n 1\n+x\n"), "'+x' is in no hunk");
}

} // namespace
} // namespace culint::probe
