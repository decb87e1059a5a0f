// Finds the words and the operators of shell text.

#ifndef CULINT_SHELL_LEXER_H
#define CULINT_SHELL_LEXER_H

#include "Shell/Syntax.h"

namespace culint::shell {

/// The length of the quotation or the expansion that \p Text starts with: zero
/// if it starts with neither, and npos if that has no end.
size_t lengthOfNested(StringRef Text);

bool isNameCharacter(char C);

/// The `A=` of `A=1`, also as `A+=` and `A[0]=`; empty for any other word.
StringRef assignmentHead(StringRef Word);

/// Each method first skips blanks and a comment.
class Lexer {
public:
  /// In a log, a lone quote must not swallow the commands after it. So unless
  /// \p QuotesSpanLines, only an assignment's may.
  Lexer(StringRef Text, bool QuotesSpanLines)
      : Rest(Text), QuotesSpanLines(QuotesSpanLines) {}

  void skipBlanks();
  /// With the here-documents that follow them.
  void skipLineEnds();
  bool atLineEnd();
  void restartAt(StringRef Text);

  bool at(StringRef Operator);
  bool consume(StringRef Operator);
  /// The next word, if it is short and has no quotes, as a keyword has.
  StringRef peekPlainWord();
  bool consumeWord(StringRef Keyword);
  /// Empty at an operator or the end of a line.
  StringRef word();
  StringRef parenthesised();
  bool consumeRedirection(Node &Of);

  /// From `[[` to `]]`, with the operators as words.
  std::vector<StringRef> wordsOfTest();
  /// Up to the next operator, which is consumed, whatever the quotes.
  std::vector<StringRef> lenientWords();
  /// The rest of the line, in which only blanks and quotes are special.
  std::vector<StringRef> literalWords();

  StringRef Rest;
  bool HasFailed = false;

private:
  StringRef take(size_t Length);
  StringRef wordUntil(StringRef Stops);
  StringRef restOfLine() const;
  StringRef readHereDocument(StringRef Delimiter);

  bool QuotesSpanLines;
  /// Where the line after the current one starts, if here-documents intervene.
  const char *AfterHereDocuments = nullptr;
  /// Remembered, since a line may have many thousands of words.
  mutable StringRef Line;
};

} // namespace culint::shell

#endif
