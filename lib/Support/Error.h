#ifndef CULINT_SUPPORT_ERROR_H
#define CULINT_SUPPORT_ERROR_H

#include "Support/LLVM.h"

namespace culint {

/// An error for the user: \p Message names the file and the cause.
inline Error makeError(const Twine &Message) {
  return llvm::createStringError(Message);
}

} // namespace culint

#endif
