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

std::string sarifMessage(const Finding &F) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  writeSarif(OS, CheckResult{{F}}, &Example);
  llvm::json::Value Log = llvm::cantFail(llvm::json::parse(Text));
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

} // namespace
} // namespace culint
