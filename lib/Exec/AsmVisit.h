// What is known when the execution comes to an `asm` statement.

#ifndef CULINT_EXEC_ASMVISIT_H
#define CULINT_EXEC_ASMVISIT_H

#include "Exec/Span.h"
#include "Exec/Value.h"
#include "Link/CallPath.h"
#include "Ptx/Code.h"

namespace culint {

/// Parsed once for each text, and kept as long as the text is.
const ptx::Code &ptxOf(const AsmStatement &Statement);

/// One address of one PTX instruction.
struct AsmAccess {
  const ptx::Instruction *By;
  const ptx::Argument *How;
  Value Address;
  /// Where in its region that may be.
  Span Bits;
};

struct AsmVisit {
  const AsmStatement &Statement;
  const ptx::Code &Ptx;
  /// From the kernel, or else the function that the analysis started in.
  CallPath Path;
  SmallVector<AsmAccess, 2> Accesses;
  /// The outputs that the program has given a value before the statement.
  SmallVector<unsigned, 4> Initialised;
};

/// Where the memory of \p Option, which is no PointsToSet, lies for code that
/// runs at \p Path. None if that is not certain.
std::optional<ptx::StateSpace> stateSpaceOf(const Value &Option,
                                            const CallPath &Path);

/// The space that a Value::Window or an Effect::In stands for.
ptx::StateSpace stateSpaceOf(Memory In);

} // namespace culint

#endif
