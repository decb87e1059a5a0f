#ifndef CULINT_FRONTEND_COMMENTS_H
#define CULINT_FRONTEND_COMMENTS_H

#include "Support/LLVM.h"

#include <vector>

namespace culint {

/// The parts of \p Text that are comments. A null must follow it. This only
/// lexes, and needs no worker.
std::vector<StringRef> commentsIn(StringRef Text);

} // namespace culint

#endif
