#include "Report/Report.h"
#include "Report/SourceLines.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

/// The runner decodes only these, and in a message only the first three.
std::string escaped(StringRef Text, StringRef Special = "%\r\n:,") {
  std::string Result;
  for (char C : Text)
    if (Special.contains(C))
      Result += "%" + llvm::toHex(StringRef(&C, 1));
    else
      Result += C;
  return printable(Result);
}

size_t characterCount(StringRef Text) {
  return llvm::count_if(validUtf8(Text),
                        [](char C) { return (C & 0xC0) != 0x80; });
}

class AnnotationWriter {
public:
  AnnotationWriter(raw_ostream &OS, StringRef Root) : OS(OS), Root(Root) {}

  /// The log shows only the message, so that has the place too.
  void write(StringRef Kind, StringRef Title, Location Where, StringRef Message,
             ArrayRef<std::string> Details = {}) {
    OS << "::" << Kind << ' ';
    std::string Text;
    if (Where.File) {
      std::optional<MarkedLine> Line = Sources.lineAt(Where);
      Where.File = Name(relativePath(Where.File.str(), Root));
      Text = describe(Where) + ": ";
      OS << "file=" << escaped(Where.File.str()) << ',';
      if (Where)
        OS << "line=" << Where.Line << ',';
      if (Line) {
        size_t Start = characterCount(Line->Before) + 1;
        OS << formatv("col={0},endColumn={1},", Start,
                      Start + characterCount(Line->Marked));
      }
    }
    Text = printable(Text + Message.str());
    for (const std::string &Detail : Details)
      Text += "\n" + Detail;
    OS << "title=" << escaped(Title) << "::" << escaped(Text, "%\r\n") << '\n';
  }

private:
  raw_ostream &OS;
  StringRef Root;
  SourceLines Sources;
};

} // namespace

void writeGitHub(raw_ostream &OS, const CheckResult &Result,
                 const probe::Results &Probed) {
  AnnotationWriter Annotations(OS, Result.Root);
  for (const Finding &F : Result.Findings)
    Annotations.write(levelName(F.Severity),
                      ("culint (" + F.Of->Id + ")").str(), F.Where, F.Message,
                      detailsOf(F, Result.Root, Probed));
  for (const IncompleteUnit &U : Result.Incomplete)
    Annotations.write(U.InPart ? "warning" : "error", "culint",
                      {Name(U.Source)}, describe(U));
  for (const Note &Stale : Result.StaleNolints)
    Annotations.write(levelName(Result.StaleLevel), "culint", Stale.Where,
                      Stale.Message);
}

} // namespace culint
