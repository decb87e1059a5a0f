#ifndef CULINT_FIXES_WRITTENCALL_H
#define CULINT_FIXES_WRITTENCALL_H

#include "Fixes/Tokens.h"

namespace culint {

struct WrittenCall {
  Tokens Whole, Callee;
  /// None is empty.
  SmallVector<Tokens> Arguments;
};

/// The call of \p Function at \p Where. Nothing if a macro makes it, or if a
/// comma in it may be a template's.
std::optional<WrittenCall> callAt(const TokenFile &File, Location Where,
                                  Name Function);

/// \p Expression without casts to `void *` or `void **` around it.
Tokens withoutVoidCasts(Tokens Expression);

} // namespace culint

#endif
