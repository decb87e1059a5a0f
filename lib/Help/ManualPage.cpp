#include "Help/Interface.h"

#include "Support/Version.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::help {
namespace {

/// \p Text on one line, with nothing that roff would obey. Dashes and quotes
/// stay those of the keyboard, so that a command can be copied.
std::string roff(StringRef Text) {
  std::string Result = Text.starts_with(".") ? "\\&" : "";
  for (char C : Text) {
    switch (C) {
    case '\\':
      Result += "\\e";
      break;
    case '-':
      Result += "\\-";
      break;
    case '\'':
      Result += "\\(aq";
      break;
    case '~':
      Result += "\\(ti";
      break;
    default:
      if (!llvm::isSpace(C))
        Result += C;
      else if (!Result.ends_with(' '))
        Result += ' ';
    }
  }
  return Result;
}

std::string bold(StringRef Text) { return "\\fB" + roff(Text) + "\\fR"; }

/// A placeholder that follows a name.
std::string operand(StringRef Text) {
  return Text.empty() ? "" : " \\fI" + roff(Text) + "\\fR";
}

void writeItem(raw_ostream &OS, StringRef Name, StringRef Value,
               StringRef Text) {
  OS << ".TP\n" << bold(Name) << operand(Value) << '\n' << roff(Text) << '\n';
}

void writeSection(raw_ostream &OS, const Section &S) {
  OS << ".SH " << StringRef(S.Title).upper() << '\n';
  llvm::ListSeparator Break(".PP\n");
  for (StringRef Paragraph : llvm::split(S.Text, "\n\n"))
    if (!Paragraph.empty())
      OS << Break << roff(Paragraph.trim()) << '\n';
  for (const Entry &E : S.Entries)
    writeItem(OS, E.Name, "", E.Text);
}

void writeSynopsis(raw_ostream &OS, const Interface &I) {
  OS << ".SH SYNOPSIS\n";
  llvm::ListSeparator Break(".br\n");
  for (const Command &C : I.Commands) {
    OS << Break << bold(StringRef(I.Program + " " + C.Name).rtrim());
    if (!C.Groups.empty())
      OS << " [\\fIOPTIONS\\fR]";
    if (StringRef(C.Operand).ends_with("..."))
      OS << " [\\fI" << roff(C.Operand) << "\\fR] [" << bold("--")
         << operand("NVCC_FLAGS") << ']';
    else
      OS << operand(C.Operand);
    OS << '\n';
  }
}

void writeOptions(raw_ostream &OS, const Command &C) {
  OS << ".SH OPTIONS"
     << (C.Name.empty() ? "" : " OF " + StringRef(C.Name).upper()) << '\n';
  for (const OptionGroup &Group : C.Groups) {
    if (!Group.Title.empty())
      OS << ".SS " << roff(Group.Title) << '\n';
    for (const Option &O : Group.Options)
      writeItem(OS, O.Name, O.Value, O.Help);
  }
}

} // namespace

void writeManualPage(raw_ostream &OS, const Interface &I) {
  // With no date, so that two builds give the same page.
  OS << formatv(".TH {0} 1 \"\" \"culint {1}\"\n.nh\n.ad l\n",
                roff(StringRef(I.Program).upper()), version());
  OS << ".SH NAME\n" << roff(I.Program + " - " + I.Summary) << '\n';
  writeSynopsis(OS, I);
  writeSection(OS, {"Description", I.Description});
  if (I.Commands.size() > 1) {
    OS << ".SH COMMANDS\n";
    for (const Command &C : I.Commands)
      writeItem(OS, C.Name, C.Operand, C.Summary);
  }
  for (const Command &C : I.Commands)
    if (!C.Groups.empty())
      writeOptions(OS, C);
  for (const Section &S : I.Sections)
    writeSection(OS, S);
}

} // namespace culint::help
