#ifndef CULINT_SUPPORT_TEXT_H
#define CULINT_SUPPORT_TEXT_H

#include "Support/LLVM.h"

#include <string>

namespace culint {

/// "1 unit", "2 units".
std::string countOf(size_t Count, StringRef Noun);

/// "a", "a and b", "a, b, c and 2 more".
std::string listOf(ArrayRef<std::string> Items, size_t Shown = 3);

/// \p Text as valid UTF-8 in which no character can drive a terminal.
std::string printable(StringRef Text);

inline constexpr StringLiteral SavedAsUtf16 =
    "it is in UTF-16; save it as UTF-8";

inline StringRef withoutByteOrderMark(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

/// Ends lines where Clang does: at LF, CRLF and a lone CR.
std::vector<StringRef> splitLines(StringRef Text);

/// \p Text with U+FFFD for each byte that is not UTF-8.
std::string validUtf8(StringRef Text);

/// The candidate that \p Name is most likely a misspelling or a part of.
StringRef nearestName(StringRef Name, ArrayRef<StringRef> Candidates);

} // namespace culint

#endif
