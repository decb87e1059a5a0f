// Writes a folder that shows one finding on a GPU, with the project's own code.

#ifndef CULINT_REPRODUCE_REPRODUCE_H
#define CULINT_REPRODUCE_REPRODUCE_H

#include "Build/Project.h"
#include "Probe/Pair.h"
#include "Rules/Finding.h"

namespace culint {

struct Reproducer {
  /// Its two sides, and what is expected of them.
  probe::Pair Sides;
  /// For the people who get it.
  std::string Readme;
  /// "runs the program", "calls 'scale'" or "launches 'scale'".
  std::string Summary;
};

/// \p F is one of \p All, the findings of \p Built, whose top is \p Root. The
/// error says why it has no reproducer.
Expected<Reproducer> makeReproducer(const Finding &F, ArrayRef<Finding> All,
                                    const Project &Built, StringRef Root);

/// Puts it in `<Folder>/<rule>/<name>`.
Error writeReproducer(const Reproducer &Made, StringRef Folder);

} // namespace culint

#endif
