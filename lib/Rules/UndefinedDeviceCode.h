#ifndef CULINT_RULES_UNDEFINEDDEVICECODE_H
#define CULINT_RULES_UNDEFINEDDEVICECODE_H

#include "Rules/Check.h"

namespace culint {

/// The part of `missing-rdc` for code that has `-rdc`, and still lacks a
/// definition. Where that is, only the whole build can tell.
std::unique_ptr<Check>
createUndefinedDeviceCodeCheck(const CheckContext &Context);

} // namespace culint

#endif
