// Fixes that have the host ask for the device's own address of a symbol.

#ifndef CULINT_RULES_ADDRESSGETTERS_H
#define CULINT_RULES_ADDRESSGETTERS_H

#include "Link/Module.h"
#include "Rules/FixRequest.h"

namespace culint {

/// The places where \p M's host code takes the address of \p S, sorted.
std::vector<Location> hostAddressesOf(const Module &M, const Symbol &S);

/// Adds to \p Into a function that gets the device's address of \p S, and a
/// call of it at \p Use. Returns whether it can. The function goes before
/// \p FirstUse, so that all fixes for \p S share it.
bool callAddressGetter(const Module &M, const Symbol &S, Location Use,
                       Location FirstUse, FixRequest &Into);

} // namespace culint

#endif
