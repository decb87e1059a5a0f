#include "Frontend/Comments.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace culint {

std::vector<StringRef> commentsIn(StringRef Text) {
  clang::LangOptions Options;
  Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
  Options.LineComment = Options.RawStringLiterals = true;
  clang::Lexer Raw({}, Options, Text.begin(), Text.begin(), Text.end());
  Raw.SetCommentRetentionState(true);
  std::vector<StringRef> Comments;
  clang::Token Next;
  do {
    Raw.LexFromRawLexer(Next);
    if (Next.is(clang::tok::comment))
      Comments.emplace_back(Raw.getBufferLocation() - Next.getLength(),
                            Next.getLength());
  } while (Next.isNot(clang::tok::eof));
  return Comments;
}

} // namespace culint
