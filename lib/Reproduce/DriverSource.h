#ifndef CULINT_REPRODUCE_DRIVERSOURCE_H
#define CULINT_REPRODUCE_DRIVERSOURCE_H

#include "Reproduce/Method.h"

namespace culint {

/// For a buffer whose size the code does not show, on top of what the fault
/// needs.
inline constexpr int64_t SpareBytes = int64_t{64} << 20;

/// The text of driver.cpp, which calls the project's code with the witness of
/// \p F.
std::string makeDriver(const Finding &F, const Method &How);

} // namespace culint

#endif
