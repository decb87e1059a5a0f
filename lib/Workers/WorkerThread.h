#ifndef CULINT_WORKERS_WORKERTHREAD_H
#define CULINT_WORKERS_WORKERTHREAD_H

#include "Support/LLVM.h"

namespace culint {

/// Gives a new fork the stack and the heap that Clang needs, runs \p Work, and
/// ends the process.
[[noreturn]] void runWorkerThread(function_ref<void()> Work);

} // namespace culint

#endif
