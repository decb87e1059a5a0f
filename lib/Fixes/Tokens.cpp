#include "Fixes/Tokens.h"

#include "Frontend/FileLog.h"
#include "Frontend/RawTokens.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

int nesting(StringRef Token) {
  return isOneOf(Token, {"(", "[", "{"}) - isOneOf(Token, {")", "]", "}"});
}

/// How many tokens it takes to close the bracket that \p Run starts with.
size_t lengthOfGroup(auto Run, int Direction) {
  int Depth = 0;
  for (auto [Index, Token] : llvm::enumerate(Run)) {
    Depth += Direction * nesting(Token);
    if (Token.starts_with("#") || (Index == 0 && Depth != 1))
      break;
    if (Depth == 0)
      return Index + 1;
  }
  return 0;
}

} // namespace

TokenFile::TokenFile(Name Path, StringRef Text)
    : Text(Text), Path(Path), Stamp(stampOf(Text)), Index(Text),
      All(rawTokens(Text)) {}

Tokens TokenFile::from(Location Where) const {
  std::optional<size_t> Offset = Index.offsetOf({Where.Line, Where.Column});
  if (!Offset)
    return {};
  const char *Start = Text.data() + *Offset;
  Tokens Rest =
      all().drop_while([&](StringRef Token) { return Token.data() < Start; });
  return firstOf(Rest).data() == Start ? Rest : Tokens();
}

Tokens TokenFile::under(Location Where) const {
  Tokens Rest = from(Where);
  return Rest.take_while([&](StringRef Token) {
    return Token.end() <= Rest.front().data() + Where.Length;
  });
}

Tokens TokenFile::directiveAt(Tokens Rest) const {
  if (firstOf(Rest) != "#")
    return {};
  const char *End = Rest.front().end();
  return Rest.take_while([&](StringRef Token) {
    StringRef Gap(End, std::max<ptrdiff_t>(Token.data() - End, 0));
    End = Token.end();
    return Gap.count('\n') <= Gap.count('\\');
  });
}

Edit TokenFile::replace(StringRef Span, const Twine &With) const {
  return {Path, Index.positionOf(Span.begin() - Text.data()),
          Index.positionOf(Span.end() - Text.data()), With.str(), Stamp};
}

StringRef textOf(Tokens Run) {
  return between(Run.front().begin(), Run.back().end());
}

bool spells(Tokens Run, StringRef Spelling) {
  return llvm::all_of(Run,
                      [&](StringRef Token) {
                        Spelling = Spelling.ltrim();
                        return Spelling.consume_front(Token);
                      }) &&
         Spelling.empty();
}

bool isIdentifier(StringRef Token) {
  return !Token.empty() && !llvm::isDigit(Token.front()) &&
         llvm::all_of(Token, [](char C) {
           return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
         });
}

bool isOneOf(StringRef Token, std::initializer_list<StringRef> Choices) {
  return llvm::is_contained(Choices, Token);
}

Tokens groupAt(Tokens Rest) { return Rest.take_front(lengthOfGroup(Rest, 1)); }

Tokens groupEnding(Tokens Front) {
  return Front.take_back(lengthOfGroup(llvm::reverse(Front), -1));
}

SmallVector<const StringRef *> outermost(Tokens Run) {
  SmallVector<const StringRef *> Result;
  int Depth = 0;
  for (const StringRef &Token : Run) {
    if (Depth == 0)
      Result.push_back(&Token);
    Depth += nesting(Token);
  }
  return Result;
}

SmallVector<Tokens> splitAt(Tokens Run, StringRef Separator) {
  SmallVector<Tokens> Parts;
  const StringRef *Start = Run.begin();
  for (const StringRef *Token : outermost(Run))
    if (*Token == Separator)
      Parts.emplace_back(std::exchange(Start, Token + 1), Token);
  Parts.emplace_back(Start, Run.end());
  return Parts;
}

bool isPostfixExpression(Tokens Run) {
  bool WantsName = true;
  for (const StringRef *Token : outermost(Run)) {
    bool Selects = isOneOf(*Token, {".", "->", "::"});
    if (WantsName ? !isIdentifier(*Token) && *Token != "::"
                  : !Selects && !isOneOf(*Token, {"(", "["}))
      return false;
    WantsName = Selects;
  }
  return !WantsName;
}

} // namespace culint
