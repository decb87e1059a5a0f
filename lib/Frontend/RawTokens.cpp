#include "Frontend/RawTokens.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace culint {

namespace tok = clang::tok;

static void lex(StringRef Text, bool KeepsComments,
                function_ref<void(RawToken)> Take) {
  clang::LangOptions Options;
  Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
  Options.LineComment = Options.RawStringLiterals = true;
  clang::Lexer Lexer({}, Options, Text.begin(), Text.begin(), Text.end());
  Lexer.SetCommentRetentionState(KeepsComments);
  clang::Token T;
  do {
    Lexer.LexFromRawLexer(T);
    Take({T.getKind(),
          {Lexer.getBufferLocation() - T.getLength(), T.getLength()}});
  } while (T.isNot(tok::eof));
}

std::vector<RawToken> tokenise(StringRef Text) {
  std::vector<RawToken> Tokens;
  lex(Text, /*KeepsComments=*/false, [&](RawToken T) { Tokens.push_back(T); });
  return Tokens;
}

std::vector<StringRef> rawTokens(StringRef Text) {
  std::vector<StringRef> Tokens;
  lex(Text, /*KeepsComments=*/false, [&](RawToken T) {
    if (T.Kind != tok::eof)
      Tokens.push_back(T.Text);
  });
  return Tokens;
}

std::vector<StringRef> commentsIn(StringRef Text) {
  std::vector<StringRef> Comments;
  lex(Text, /*KeepsComments=*/true, [&](RawToken T) {
    if (T.Kind == tok::comment)
      Comments.push_back(T.Text);
  });
  return Comments;
}

} // namespace culint
