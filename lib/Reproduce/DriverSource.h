#ifndef CULINT_REPRODUCE_DRIVERSOURCE_H
#define CULINT_REPRODUCE_DRIVERSOURCE_H

#include "Reproduce/Method.h"

namespace culint {

/// The text of driver.cpp, which calls the project's code with the witness of
/// \p F.
std::string makeDriver(const Finding &F, const Method &How);

} // namespace culint

#endif
