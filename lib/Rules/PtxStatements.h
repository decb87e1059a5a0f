// What the rules on inline PTX have in common.

#ifndef CULINT_RULES_PTXSTATEMENTS_H
#define CULINT_RULES_PTXSTATEMENTS_H

#include "Exec/AsmVisit.h"
#include "Rules/Finding.h"

namespace culint {

/// Calls \p Visit for each `asm` statement in the project's device code, as
/// each architecture sees it. It is told whether \p M emits that code, which
/// for a `__host__ __device__` function is also all that makes it PTX.
void forEachPtxStatement(
    const Module &M,
    function_ref<void(const CodePoint &, bool IsEmitted)> Visit);

/// The same for all uses of a macro and all instantiations of a template.
std::string causeOf(const AsmStatement &Statement, const Twine &Detail);

/// Adds a note if the statement at \p Point comes out of a macro.
void noteMacro(Finding &F, const CodePoint &Point);

/// Adds a note for each of the project's calls on \p Path, innermost first.
void noteCalls(Finding &F, const CallPath &Path);

} // namespace culint

#endif
