#include "Driver/FixProject.h"
#include "Fixes/EditSet.h"
#include "Frontend/FileLog.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "gmock/gmock.h"

namespace culint {
namespace {

namespace fs = llvm::sys::fs;
using testing::Contains;
using testing::HasSubstr;

class FixesTest : public testing::Test {
protected:
  void SetUp() override {
    SmallString<128> Made;
    ASSERT_FALSE(fs::createUniqueDirectory("culint-fixes", Made));
    Folder = resolvePath("/", Made);
  }
  void TearDown() override { (void)fs::remove_directories(Folder); }

  Name save(StringRef File, StringRef Text) {
    std::string Path = Folder + "/" + File.str();
    llvm::cantFail(writeFile(Path, [&](raw_ostream &OS) { OS << Text; }));
    return Name(Path);
  }
  static std::string contentsOf(Name File) {
    return llvm::cantFail(readTextFile(File.str(), "source"));
  }

  /// A result whose one fix puts \p Added at the start of \p File.
  static CheckResult prepending(Name File, StringRef Before, StringRef Added) {
    CheckResult Result;
    Result.Findings.emplace_back().AutoFix = {
        "prepend",
        true,
        {{File, {1, 1}, {1, 1}, Added.str(), stampOf(Before)}}};
    return Result;
  }

  std::string Folder;
};

Edit editOf(StringRef Text, Position Begin, Position End, StringRef With) {
  return {Name("/a.cu"), Begin, End, With.str(), stampOf(Text)};
}

TEST_F(FixesTest, AFixIsTakenWholeOrNotAtAll) {
  StringRef Text = "one two three";
  Edit Shared = editOf(Text, {1, 5}, {1, 8}, "2");
  Edit First = editOf(Text, {1, 1}, {1, 4}, "1");
  EditSet Edits;
  EXPECT_TRUE(Edits.add({"", true, {Shared}}));
  EXPECT_FALSE(
      Edits.add({"", true, {First, editOf(Text, {1, 6}, {1, 7}, "")}}));
  EXPECT_FALSE(Edits.add({"", true, {editOf(Text, {1, 8}, {1, 8}, "s")}}));
  EXPECT_TRUE(
      Edits.add({"", true, {editOf(Text, {1, 9}, {1, 14}, "3"), Shared}}));
  EXPECT_EQ(llvm::cantFail(applyEdits(Text, Edits.byFile().begin()->second)),
            "one 2 3");
}

TEST_F(FixesTest, NewLinesEndAsTheirNeighboursDo) {
  StringRef Text = "a\nb\r\nc\rd";
  std::vector<Edit> Edits;
  for (uint32_t Line = 1; Line <= 4; ++Line)
    Edits.push_back(editOf(Text, {Line, 1}, {Line, 1}, "+\n"));
  EXPECT_EQ(llvm::cantFail(applyEdits(Text, Edits)),
            "+\na\n+\r\nb\r\n+\rc\r+\rd");
}

TEST_F(FixesTest, ADiffHasAHunkForEachDistantChange) {
  std::string Diff;
  llvm::raw_string_ostream OS(Diff);
  writeDiff(OS,
            {Name("/a\tb.cu"), "1\n2\n3\n4\n5\n6\n7\n8\n9",
             "0\n2\n3\n4\n5\n6\n7\n8\n9\n"},
            "/");
  EXPECT_EQ(Diff, "--- \"a/a\\tb.cu\"\n+++ \"b/a\\tb.cu\"\n"
                  "@@ -1,4 +1,4 @@\n-1\n+0\n 2\n 3\n 4\n"
                  "@@ -6,4 +6,4 @@\n 6\n 7\n 8\n-9\n"
                  "\\ No newline at end of file\n+9\n");
}

TEST_F(FixesTest, NoFileIsWrittenIfOneHasChanged) {
  Name Same = save("same.cu", "old"), Changed = save("changed.cu", "newer");
  EXPECT_THAT(
      toString(writeRewrites({{Same, "old", "x"}, {Changed, "old", "x"}})),
      HasSubstr("changed.cu' has changed since it was analysed"));
  EXPECT_EQ(contentsOf(Same), "old");
  EXPECT_EQ(contentsOf(Changed), "newer");
  std::error_code Failed;
  for (fs::directory_iterator It(Folder, Failed), End; It != End;
       It.increment(Failed))
    EXPECT_THAT(It->path(), testing::EndsWith(".cu"));
}

TEST_F(FixesTest, AFixForOtherContentsIsRefused) {
  EXPECT_THAT(toString(fixProject(prepending(save("a.cu", "newer"), "old", "x"),
                                  {}, [](auto &) { return CheckResult(); })
                           .takeError()),
              HasSubstr("has changed since it was analysed"));
}

TEST_F(FixesTest, FixesThatCostAUnitAreRefused) {
  CheckResult Broken;
  Broken.Incomplete.push_back({"/a.cu", true, "expected ';'", {}, {}});
  EXPECT_THAT(toString(fixProject(prepending(save("a.cu", "old"), "old", "x"),
                                  {}, [&](auto &) { return Broken; })
                           .takeError()),
              HasSubstr("could no longer be analysed: expected ';'"));
}

TEST_F(FixesTest, AFindingThatOutlivesItsFixGetsItOnce) {
  Name File = save("a.cu", "old");
  FixedProject Done = llvm::cantFail(
      fixProject(prepending(File, "old", "x"), {}, [&](auto &Texts) {
        return prepending(File, Texts.lookup(File.str()), "x");
      }));
  EXPECT_EQ(Done.Files.at(0).After, "xold");
  EXPECT_EQ(Done.Left.Findings.size(), 1U);
}

TEST_F(FixesTest, AHeaderThatIsSavedDuringTheCheckGetsNoFix) {
  std::string Text = R"(
    extern "C" int cudaMallocHost(void **, unsigned long), cudaFree(void *),
        cudaFreeHost(void *);
  )";
  save("cuda.h", "#pragma GCC system_header\n" + Text);
  Text = "int main() { void *p; cudaMallocHost(&p, 4); cudaFree(p); }\n";
  save("main.h", Text);
  Project P;
  Unit &U = P.Units.emplace_back();
  U.Source = save("a.cpp", "#include \"cuda.h\"\n#include \"main.h\"\n").str();
  U.Directory = Folder;
  U.Cuda = {Folder, 13000};
  P.Targets.emplace_back().Inputs = {{LinkInput::Kind::Unit, 0}};

  CheckOptions Options;
  EXPECT_TRUE(llvm::cantFail(checkProject(P, Options)).Findings.at(0).AutoFix);
  Options.OnProgress = [&](const Progress &Now) {
    if (Now.At == Progress::Stage::Units && Now.Done != 0)
      save("main.h", Text + "// more");
  };
  CheckResult Result = llvm::cantFail(checkProject(P, Options));
  EXPECT_FALSE(Result.Findings.at(0).AutoFix);
  EXPECT_THAT(Result.Notes, Contains(HasSubstr("main.h' has changed")));
}

} // namespace
} // namespace culint
