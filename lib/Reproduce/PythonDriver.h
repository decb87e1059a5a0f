#ifndef CULINT_REPRODUCE_PYTHONDRIVER_H
#define CULINT_REPRODUCE_PYTHONDRIVER_H

#include "Rules/Finding.h"

namespace culint {

/// The text of driver.py, which calls a PyTorch extension with the shapes in
/// the witness of \p F.
std::string makePythonDriver(const Finding &F);

} // namespace culint

#endif
