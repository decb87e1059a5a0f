// What no rule's finding shows; test/report has the rest.

#include "Report/Report.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

namespace culint {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

constexpr Rule Example{"example", Level::Warning, "An example", {}, nullptr};

Finding findingAt(Location Where, StringRef Message = "wrong") {
  return {&Example, Level::Warning, "pattern", Where, Message.str()};
}

std::string asText(const Finding &F) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  writeText(OS, F);
  return Text;
}

template <class Writer, class... More>
std::string written(const Finding &F, Writer Write, More... Rest) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Write(OS, {.Findings = {F}, .Root = "/top"}, {}, Rest...);
  return Text;
}

/// On one line, with sorted keys.
std::string compact(StringRef Json) {
  return formatv("{0}", llvm::cantFail(llvm::json::parse(Json)));
}

std::string sarifMessage(const Finding &F) {
  llvm::json::Value Log =
      llvm::cantFail(llvm::json::parse(written(F, writeSarif, true)));
  auto First = [](llvm::json::Value &In, StringRef Key) -> llvm::json::Value & {
    return In.getAsObject()->getArray(Key)->front();
  };
  llvm::json::Object *Result =
      First(First(Log, "runs"), "results").getAsObject();
  return Result->getObject("message")->getString("text").value_or("").str();
}

TEST(Report, AFileThatIsGoneIsNamedWithoutItsLine) {
  Finding F = findingAt({Name("/gone/a.cu"), 3, 5, 1});
  F.Notes.push_back({{}, "nowhere"});
  F.Help.emplace_back("type this:\nint x;");
  EXPECT_EQ(asText(F), "/gone/a.cu:3:5: warning: wrong [example]\n"
                       "note: nowhere\n"
                       "help: type this:\n"
                       "        int x;\n");
  EXPECT_EQ(sarifMessage(F), "wrong\nnote: nowhere\nhelp: type this:\nint x;");
}

TEST(Report, ALongLineIsCutAroundTheCaret) {
  SmallString<128> Path;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("culint", "cu", Path));
  llvm::FileRemover Remover(Path);
  llvm::cantFail(writeFile(Path, [](raw_ostream &OS) {
    OS << std::string(9000, 'a') << "here" << std::string(9000, 'z');
  }));
  EXPECT_THAT(asText(findingAt({Name(Path), 1, 9001, 4})),
              EndsWith("    1 | ..." + std::string(160, 'a') + "here" +
                       std::string(160, 'z') + "...\n      | " +
                       std::string(163, ' ') + "^~~~\n"));
}

TEST(Report, TheUsersNamesStayText) {
  EXPECT_THAT(asText(findingAt({Name("/a\nb.cu"), 1}, "\x1B[0m")),
              HasSubstr("/a<U+000A>b.cu:1: warning: <U+001B>[0m"));
  EXPECT_EQ(sarifMessage(findingAt({}, "S{0} a[1] \xFF")),
            "S{{0}} a[1] \xEF\xBF\xBD");
  EXPECT_EQ(sarifMessage(findingAt({}, "table[i](1)")), "table\\[i\\](1)");
}

TEST(Report, NoNameCanBreakAFormat) {
  Finding F = findingAt({Name("/top/a,b::%0A\n::error::\x1B\xFF.cu"), 2},
                        "100%\r\n::stop-commands::x\x1B[0m\xFF");
  EXPECT_EQ(
      written(F, writeGitHub),
      "::warning file=a%2Cb%3A%3A%250A%0A%3A%3Aerror%3A%3A<U+001B><FF>.cu,"
      "line=2,title=culint (example)::"
      "a,b::%250A<U+000A>::error::<U+001B><FF>.cu:2: "
      "100%25<U+000D><U+000A>::stop-commands::x<U+001B>[0m<FF>\n");
  for (auto Write : {writeJson, writeGitLab})
    EXPECT_THAT(compact(written(F, Write)),
                HasSubstr("\"path\":\"a,b::%0A\\n::error::\\u001b\uFFFD.cu\""));
}

TEST(Report, AFixHasEachFormatsColumns) {
  SmallString<128> Path;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("culint", "cu", Path));
  llvm::FileRemover Remover(Path);
  llvm::cantFail(
      writeFile(Path, [](raw_ostream &OS) { OS << "/*\u6838*/free(p);\n"; }));
  Finding F = findingAt({Name(Path), 1, 8, 4});
  F.AutoFix = {"mend it", true, {{Name(Path), {1, 8}, {1, 12}, "cudaFree"}}};
  EXPECT_THAT(compact(written(F, writeSarif, true)),
              HasSubstr(R"("replacements":[{"deletedRegion":{"endColumn":10,)"
                        R"("endLine":1,"startColumn":6,"startLine":1},)"
                        R"("insertedContent":{"text":"cudaFree"}}]}],)"
                        R"("description":{"text":"mend it"},)"
                        R"("properties":{"safe":true})"));
  EXPECT_THAT(compact(written(F, writeJson)),
              HasSubstr(R"("fix":{"edits":[{"location":{"column":8,)"
                        R"("endColumn":12,"endLine":1,"line":1,"path":")" +
                        Path.str().str() +
                        R"("},"text":"cudaFree"}],"safe":true,)"
                        R"("title":"mend it"})"));
}

} // namespace
} // namespace culint
