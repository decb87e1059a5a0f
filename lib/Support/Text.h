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

/// The candidate that \p Name is most likely a misspelling or a part of.
StringRef nearestName(StringRef Name, ArrayRef<StringRef> Candidates);

} // namespace culint

#endif
