// Source as it is written: no macro is expanded, and no directive obeyed.

#ifndef CULINT_FIXES_TOKENS_H
#define CULINT_FIXES_TOKENS_H

#include "Fixes/Lines.h"
#include "IR/Location.h"

namespace culint {

/// A run of a TokenFile's tokens.
using Tokens = ArrayRef<StringRef>;

class TokenFile {
public:
  /// \p Text must outlive this, and be followed by a zero.
  TokenFile(Name Path, StringRef Text);

  Tokens all() const { return All; }
  /// From the token that starts at \p Where to the end; empty if none does.
  Tokens from(Location Where) const;
  /// The tokens that \p Where underlines.
  Tokens under(Location Where) const;
  Tokens before(Tokens Run) const { return {All.data(), Run.begin()}; }
  Tokens after(Tokens Run) const { return {Run.end(), all().end()}; }

  /// The tokens of the directive that \p Rest starts with, if it does.
  Tokens directiveAt(Tokens Rest) const;

  /// \p Span is a part of the text, and may be empty.
  Edit replace(StringRef Span, const Twine &With) const;
  Edit insertBefore(StringRef Span, const Twine &New) const {
    return replace(Span.take_front(0), New);
  }
  Edit insertAfter(StringRef Span, const Twine &New) const {
    return replace(Span.take_back(0), New);
  }

  const StringRef Text;

private:
  Name Path;
  uint64_t Stamp;
  Lines Index;
  std::vector<StringRef> All;
};

inline StringRef firstOf(Tokens Run) { return Run.empty() ? "" : Run.front(); }
inline StringRef lastOf(Tokens Run) { return Run.empty() ? "" : Run.back(); }

inline StringRef between(const char *Begin, const char *End) {
  return {Begin, static_cast<size_t>(End - Begin)};
}
/// The text from the first token to the last.
StringRef textOf(Tokens Run);
/// Whether \p Run reads \p Spelling, but for white space.
bool spells(Tokens Run, StringRef Spelling);

bool isIdentifier(StringRef Token);
bool isOneOf(StringRef Token, std::initializer_list<StringRef> Choices);

/// The bracket that \p Rest starts with, through its match. Empty if there is
/// none, or if a directive or a `#` operator lies between them.
Tokens groupAt(Tokens Rest);
/// Likewise, back from the bracket that \p Front ends with.
Tokens groupEnding(Tokens Front);
inline Tokens inside(Tokens Group) { return Group.drop_front().drop_back(); }

/// The tokens of \p Run that are in no brackets, with the opening ones.
SmallVector<const StringRef *> outermost(Tokens Run);
/// \p Run, cut at each outermost \p Separator.
SmallVector<Tokens> splitAt(Tokens Run, StringRef Separator);

/// Whether \p Run is a name with any members, subscripts and calls, so that no
/// operator before it takes it apart.
bool isPostfixExpression(Tokens Run);

} // namespace culint

#endif
