// Questions about the code around an instruction, asked along the calls that
// lead to it.

#ifndef CULINT_LINK_CALLPATH_H
#define CULINT_LINK_CALLPATH_H

#include "Facts/Facts.h"

namespace culint {

struct CodePoint {
  const Symbol *In;
  Register At;

  const Body &code() const { return *In->Code; }
  const Instruction &instruction() const { return code().Instructions[At]; }
  /// The instruction must be an Asm.
  const AsmStatement &statement() const {
    return *llvm::find_if(code().Asm,
                          [&](const AsmStatement &S) { return S.At == At; });
  }
};

/// Each call, outermost first, and then the instruction itself.
using CallPath = SmallVector<CodePoint, 4>;

/// Whether \p A comes first in the source of the function where they part.
bool precedes(const CallPath &A, const CallPath &B);

/// NoRegister if the call or `asm` statement has no such argument.
Register argumentOf(const CodePoint &Call, size_t Index);

/// The variable, parameter or loaded pointer that \p Address lies in.
Register rootOf(const Body &Code, Register Address);

/// The end of the outermost loop around the `asm` statement at \p Path that
/// carries nothing from one pass to the next into the statement's inputs.
std::optional<CallPath> findLoopWithSameInputs(const CallPath &Path);

/// Where the value is used that the `asm` statement at \p Path leaves in its
/// output \p Index. If \p Unguarded, a use does not count after a branch that
/// may depend on the statement's other operands.
Location findUseOfOutput(const CallPath &Path, unsigned Index, bool Unguarded);

/// False if that output is a local variable that nothing else names.
bool mayOutputBeUsed(const CodePoint &Asm, unsigned Index);

} // namespace culint

#endif
