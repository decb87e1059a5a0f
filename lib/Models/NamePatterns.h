// In the tables of library names, a `*` at the end stands for any more text.

#ifndef CULINT_MODELS_NAMEPATTERNS_H
#define CULINT_MODELS_NAMEPATTERNS_H

#include "Support/LLVM.h"

namespace culint {

inline bool matches(StringRef Pattern, StringRef Text) {
  return Pattern.consume_back("*") ? Text.starts_with(Pattern)
                                   : Text == Pattern;
}

inline bool matchesAny(ArrayRef<StringLiteral> Patterns, StringRef Text) {
  return llvm::any_of(Patterns, [&](StringRef P) { return matches(P, Text); });
}

/// Without what the toolkit's headers add to it, such as `_v2`.
inline StringRef plainName(StringRef LibraryName) {
  if (LibraryName.starts_with("cuda::std::"))
    LibraryName.consume_front("cuda::");
  // With per-thread default streams, the headers rename their functions.
  if (!LibraryName.consume_back("_ptds"))
    LibraryName.consume_back("_ptsz");
  // These take the same parameters, in 64 bits.
  if (LibraryName.starts_with("cublas"))
    LibraryName.consume_back("_64");
  LibraryName.consume_back("_v2");
  return LibraryName;
}

} // namespace culint

#endif
