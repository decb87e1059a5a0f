// The sizes under which a summary is evaluated for all threads of a block.
//
// Only what shapes the block is fixed. Every other input stays free, and a
// search gives it a value once two threads are seen to meet.

#ifndef CULINT_KERNEL_SCENARIO_H
#define CULINT_KERNEL_SCENARIO_H

#include "Kernel/LaneTables.h"
#include "Kernel/Summary.h"

#include <optional>
#include <vector>

namespace culint {

struct Scenario {
  /// The host's path, and what has been chosen.
  PathCondition Path = nullptr;
  BlockShape Shape = {};
  /// Those with the same number differ only in what has been tried.
  unsigned Family = 0;
  /// The code does not say how large the block is, and this is a likely size.
  bool TriesBlock = false;
  /// Likewise for the inputs that an index in shared memory is divided, shifted
  /// or masked by.
  bool TriesInputs = false;

  bool isTrial() const { return TriesBlock || TriesInputs; }
};

/// Those with the program's own values come first, and in each family the
/// likeliest.
std::vector<Scenario> findScenarios(PathSolver &Solver,
                                    const KernelSummary &Kernel);

/// \p Path with \p T at \p Value; none if the host's checks rule that out.
std::optional<PathCondition> withValue(PathSolver &Solver, PathCondition Path,
                                       const Term *T, Wide Value);

} // namespace culint

#endif
