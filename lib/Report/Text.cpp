#include "Support/Text.h"
#include "Probe/Wording.h"
#include "Report/Report.h"
#include "Report/SourceLines.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace culint {
namespace {

using Colors = raw_ostream::Colors;

constexpr size_t TabStop = 8;
constexpr size_t GutterWidth = 5;

void writeBold(raw_ostream &OS, Colors Color, const Twine &Text) {
  OS.changeColor(Color, /*Bold=*/true) << Text;
  OS.resetColor();
}

void writeLabel(raw_ostream &OS, StringRef Label) {
  Colors Color = Colors::CYAN;
  if (Label == "error")
    Color = Colors::RED;
  else if (Label == "warning")
    Color = Colors::MAGENTA;
  else if (Label == "help" || Label.contains("fix"))
    Color = Colors::GREEN;
  writeBold(OS, Color, Label + ":");
  OS << ' ';
}

void writePlace(raw_ostream &OS, const Location &Where) {
  if (!Where.File)
    return;
  writeBold(OS, Colors::SAVEDCOLOR, printable(describe(Where)) + ":");
  OS << ' ';
}

/// Source text as a terminal shows it, with the columns that it takes.
struct Row {
  std::string Text;
  size_t Width = 0;

  void append(StringRef Source) {
    std::string Safe = printable(Source);
    for (StringRef Rest = Safe; !Rest.empty();) {
      StringRef Character =
          Rest.take_front(llvm::getNumBytesForUTF8(Rest.front()));
      Rest = Rest.drop_front(Character.size());
      if (Character == "\t") {
        size_t Spaces = TabStop - (Width % TabStop);
        Text.append(Spaces, ' ');
        Width += Spaces;
      } else {
        Text += Character;
        Width += std::max(llvm::sys::unicode::columnWidthUTF8(Character), 0);
      }
    }
  }
};

void writeSnippet(raw_ostream &OS, uint32_t Number, MarkedLine Line) {
  Line.shorten();
  Row Shown;
  Shown.append(Line.Before);
  size_t Start = Shown.Width;
  Shown.append(Line.Marked);
  size_t Tildes = std::max<size_t>(Shown.Width - Start, 1) - 1;
  Shown.append(Line.After);

  std::string Digits = std::to_string(Number);
  size_t Gutter = std::max(GutterWidth, Digits.size());
  OS.indent(Gutter - Digits.size()) << Digits << " | " << Shown.Text << '\n';
  OS.indent(Gutter) << " | ";
  OS.indent(Start);
  writeBold(OS, Colors::GREEN, "^" + std::string(Tildes, '~'));
  OS << '\n';
}

void writeHelp(raw_ostream &OS, StringRef Help) {
  auto [Advice, ToType] = Help.rtrim('\n').split('\n');
  writeLabel(OS, "help");
  OS << printable(Advice) << '\n';
  if (ToType.empty())
    return;
  // In line with the quoted source.
  for (StringRef Line : llvm::split(ToType, '\n'))
    OS.indent(Line.empty() ? 0 : GutterWidth + 3) << printable(Line) << '\n';
}

} // namespace

std::string describe(const Location &Where) {
  std::string Text = displayPath(Where.File.str());
  if (Where.Line != 0)
    Text += ":" + std::to_string(Where.Line);
  if (Where.Line != 0 && Where.Column != 0)
    Text += ":" + std::to_string(Where.Column);
  return Text;
}

std::vector<std::string> detailsOf(const Finding &F, StringRef Root,
                                   const probe::Results &Probed) {
  std::vector<std::string> Lines;
  for (Note Step : F.Notes) {
    Step.Where.File = Name(relativePath(Step.Where.File.str(), Root));
    Lines.push_back((Step.Where.File ? describe(Step.Where) + ": " : "") +
                    "note: " + Step.Message);
  }
  for (StringRef Help : F.Help)
    for (auto [Index, Line] : llvm::enumerate(splitLines(Help)))
      Lines.push_back((Index == 0 ? "help: " : "    ") + Line.str());
  if (const probe::PairResult *R = Probed.find(pairOf(F)))
    Lines.push_back("probe: " + describeForFinding(*R, Probed));
  for (std::string &Line : Lines)
    Line = printable(Line);
  return Lines;
}

void writeRemark(raw_ostream &OS, StringRef Label, StringRef Message) {
  OS << "culint: ";
  writeLabel(OS, Label);
  OS << printable(Message) << '\n';
}

void writeText(raw_ostream &OS, ArrayRef<Finding> Findings,
               const probe::Results &Probed) {
  SourceLines Sources;
  llvm::ListSeparator BlankLine("\n");
  for (const Finding &F : Findings) {
    OS << BlankLine;
    writePlace(OS, F.Where);
    writeLabel(OS, levelName(F.Severity));
    writeBold(OS, Colors::SAVEDCOLOR, printable(F.Message));
    OS << " [" << F.Of->Id << "]\n";
    if (std::optional<MarkedLine> Line = Sources.lineAt(F.Where))
      writeSnippet(OS, F.Where.Line, std::move(*Line));
    for (const Note &N : F.Notes) {
      writePlace(OS, N.Where);
      writeLabel(OS, "note");
      OS << printable(N.Message) << '\n';
    }
    for (StringRef Help : F.Help)
      writeHelp(OS, Help);
    if (F.AutoFix) {
      writeLabel(OS, F.AutoFix->IsSafe ? "fix" : "unsafe fix");
      OS << printable(F.AutoFix->Title) << "; apply with --fix"
         << (F.AutoFix->IsSafe ? "\n" : " --unsafe-fixes\n");
    }
    if (const probe::PairResult *R = Probed.find(pairOf(F))) {
      writeLabel(OS, "probe");
      OS << printable(describeForFinding(*R, Probed)) << '\n';
    }
  }
}

} // namespace culint
