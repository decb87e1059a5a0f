#include "Frontend/LeadingIncludes.h"

#include "clang/Lex/HeaderSearch.h"

namespace culint {
namespace {

using namespace clang;

struct Opening {
  StringRef Guard;
  size_t Size = 0;
};

/// The lines at the start of \p Text that only include files or guard it.
Opening openingOf(StringRef Text, const LangOptions &Options) {
  Lexer Reader({}, Options, Text.begin(), Text.begin(), Text.end());
  Token T;
  Reader.LexFromRawLexer(T);
  Opening Result;
  auto NextLine = [&] {
    SmallVector<StringRef, 8> Words;
    do {
      Words.emplace_back(Reader.getBufferLocation() - T.getLength(),
                         T.getLength());
      Reader.LexFromRawLexer(T);
    } while (!T.isAtStartOfLine() && T.isNot(tok::eof));
    return Words;
  };
  while (T.is(tok::hash)) {
    SmallVector<StringRef, 8> Words = NextLine();
    if (Words.size() < 3)
      break;
    if (Words[1] == "ifndef" && Result.Guard.empty() && T.is(tok::hash)) {
      if (NextLine() != SmallVector<StringRef, 8>{"#", "define", Words[2]})
        break;
      Result.Guard = Words[2];
    } else if (Words[1] == "include"
                   ? !StringRef("\"<").contains(Words[2][0])
                   : Words[1] != "pragma" || Words[2] != "once") {
      break;
    }
    Result.Size = Words.back().end() - Text.begin();
  }
  return Result;
}

} // namespace

void LeadingIncludes::onInclude(const Preprocessor &PP, SourceLocation Hash,
                                OptionalFileEntryRef File,
                                std::string Operand) {
  for (size_t Depth = 0; Depth != Open.size() && Open[Depth].IsLeading; ++Depth)
    if (File && Open[Depth].Entry == File && !Open[Depth].IsLibrary)
      tieTo(Depth);
  NextLeads =
      PP.getSourceManager().getFileOffset(Hash) < Open.back().LeadsUntil;
  NextOperand = std::move(Operand);
}

void LeadingIncludes::onMacro(StringRef Macro) {
  for (size_t Depth = 0; Depth + 1 < Open.size() && Open[Depth].IsLeading;
       ++Depth)
    if (Open[Depth].Guard == Macro)
      tieTo(Depth);
}

void LeadingIncludes::tieTo(size_t Depth) {
  Open[Depth].LeadsUntil = 0;
  for (OpenFile &Inner : llvm::drop_begin(Open, Depth + 1)) {
    Inner.IsLeading = false;
    Inner.LeadsUntil = 0;
  }
}

void LeadingIncludes::enter(const Preprocessor &PP, FileID File,
                            bool IsLibrary) {
  const SourceManager &Sources = PP.getSourceManager();
  bool IsForced = !Open.empty() && !Open.back().Entry;
  OpenFile &New =
      Open.emplace_back(OpenFile{.Entry = Sources.getFileEntryRefForID(File),
                                 .IsLeading = NextLeads,
                                 .IsLibrary = IsLibrary});
  if (File == PP.getPredefinesFileID()) {
    New.LeadsUntil = SIZE_MAX;
  } else if (New.IsLeading && !IsForced) {
    New.Operand = Name(NextOperand);
    Opening Start =
        IsLibrary ? Opening()
                  : openingOf(Sources.getBufferData(File), PP.getLangOpts());
    New.Guard = Start.Guard;
    New.LeadsUntil = Start.Size;
  }
}

std::optional<Name> LeadingIncludes::leave(const Preprocessor &PP) {
  OpenFile Left = Open.back();
  Open.pop_back();
  if (!Left.Entry || !Left.IsLeading || Open.empty())
    return std::nullopt;
  if (!Left.Operand || Left.IsLibrary ||
      PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Left.Entry))
    return Left.Operand;
  // The unit would read it a second time.
  Open.back().LeadsUntil = 0;
  return std::nullopt;
}

} // namespace culint
