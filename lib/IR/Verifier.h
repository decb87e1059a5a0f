#ifndef CULINT_IR_VERIFIER_H
#define CULINT_IR_VERIFIER_H

#include "IR/IR.h"

namespace culint {

/// Fails with the first rule of IR.h that \p Code breaks.
Error verify(const Body &Code);

} // namespace culint

#endif
