// In the tables of library names, a `*` at the end stands for any more text.

#ifndef CULINT_FACTS_NAMEPATTERNS_H
#define CULINT_FACTS_NAMEPATTERNS_H

#include "Support/LLVM.h"

namespace culint {

inline bool matches(StringRef Pattern, StringRef Text) {
  return Pattern.consume_back("*") ? Text.starts_with(Pattern)
                                   : Text == Pattern;
}

inline bool matchesAny(ArrayRef<StringLiteral> Patterns, StringRef Text) {
  return llvm::any_of(Patterns, [&](StringRef P) { return matches(P, Text); });
}

} // namespace culint

#endif
