// A text as it is before preprocessing. A zero must follow each text. This
// only lexes, and needs no worker.

#ifndef CULINT_FRONTEND_RAWTOKENS_H
#define CULINT_FRONTEND_RAWTOKENS_H

#include "Support/LLVM.h"

#include "clang/Basic/TokenKinds.h"

#include <vector>

namespace culint {

struct RawToken {
  clang::tok::TokenKind Kind;
  StringRef Text;
};

/// Without comments. The last is the end of the file.
std::vector<RawToken> tokenise(StringRef Text);

/// The texts of those tokens, but for the last.
std::vector<StringRef> rawTokens(StringRef Text);

std::vector<StringRef> commentsIn(StringRef Text);

} // namespace culint

#endif
