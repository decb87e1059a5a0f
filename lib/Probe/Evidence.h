// Finding the line of a program's output that tells most.

#ifndef CULINT_PROBE_EVIDENCE_H
#define CULINT_PROBE_EVIDENCE_H

#include "Support/LLVM.h"

#include <optional>
#include <string>

namespace culint::probe {

/// What says that this machine cannot run the program, whatever is in it.
constexpr StringLiteral MachineFailure =
    "cudaError(NoDevice|InsufficientDriver|CallRequiresNewerDriver|"
    "NoKernelImageForDevice|UnsupportedPtxVersion|DevicesUnavailable|"
    "MemoryAllocation|StubLibrary|SystemNotReady|SystemDriverMismatch|"
    "CompatNotSupportedOnDevice)|libcudart.*cannot open|version .GLIBC.*not "
    "found";

/// \p Line, short and printable.
std::string asEvidence(StringRef Line);

/// The first line with a match, from the match on: what comes before is mostly
/// the names of temporary files.
std::optional<std::string> findLine(StringRef Output, StringRef Pattern);

} // namespace culint::probe

#endif
