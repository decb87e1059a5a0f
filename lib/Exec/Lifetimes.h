// How long a buffer or a handle lives, and when the last pointer to it is lost.

#ifndef CULINT_EXEC_LIFETIMES_H
#define CULINT_EXEC_LIFETIMES_H

#include "Exec/Machine.h"

namespace culint {

/// The program has just made \p New, and has to free it.
void acquire(Machine &M, Region &New);
/// For a `free` or a `destroy`.
void release(Machine &M, const EffectCall &E);
void resetDevice(Machine &M, const EffectCall &E);
/// Each launch of a graph allocates its nodes' memory anew, at the same
/// address.
void reviveGraphMemory(Machine &M);

Lifetime join(TermPool &Terms, const Term *IsFirst, const Lifetime &First,
              const Lifetime &Second);

/// Tells the environment of all that the program holds and cannot reach, if it
/// has made anything after the region \p Since. If the top frame \p Returns,
/// its own variables no longer count.
void findLost(Machine &M, uint32_t Since, bool Returns);

} // namespace culint

#endif
