#ifndef CULINT_PROBE_GPU_H
#define CULINT_PROBE_GPU_H

#include "Probe/Result.h"

namespace culint::probe {

/// The GPU that a CUDA program started now would use, or why there is none. It
/// asks the driver, and so needs no toolkit and makes no context.
Expected<Gpu> findGpu();

} // namespace culint::probe

#endif
