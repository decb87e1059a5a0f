// The commands that build and run one side of a reproducer.

#ifndef CULINT_REPRODUCE_SCRIPTS_H
#define CULINT_REPRODUCE_SCRIPTS_H

#include "Reproduce/Method.h"
#include "Reproduce/SourceSet.h"

namespace culint {

/// \p Units are those to link, and \p OfKernel the one that has the kernel,
/// unless that is null.
Expected<std::string> makeBuildScript(const Method &How,
                                      const WitnessRecord &Witness,
                                      ArrayRef<const Unit *> Units,
                                      const Unit *OfKernel,
                                      const SourceSet &Files);
std::string makeRunScript(const Method &How, const WitnessRecord &Witness);

/// The kernel's name without its scopes and arguments; empty if there is no
/// kernel.
StringRef plainKernelName(const WitnessRecord &Witness);

} // namespace culint

#endif
