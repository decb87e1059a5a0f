#ifndef CULINT_RULES_LOSTKERNELS_H
#define CULINT_RULES_LOSTKERNELS_H

#include "Rules/Check.h"

namespace culint {

/// The part of `missing-device-link` for programs that link without a word, and
/// then lack a kernel when they launch it.
std::unique_ptr<Check> createLostKernelsCheck(const CheckContext &Context);

} // namespace culint

#endif
