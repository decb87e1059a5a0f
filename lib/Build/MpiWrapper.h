// What mpicc and its like add to a command, found without running them.

#ifndef CULINT_BUILD_MPIWRAPPER_H
#define CULINT_BUILD_MPIWRAPPER_H

#include "Support/LLVM.h"

#include <optional>
#include <string>

namespace culint {

/// The folder of `mpi.h`, if a command's \p Program is an MPI wrapper. \p File
/// is where its name leads, past any symbolic links; empty if nowhere.
std::optional<std::string> mpiHeadersOf(StringRef Program, StringRef File);

} // namespace culint

#endif
