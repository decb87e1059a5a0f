// A unit has a copy of each inline function and implicit instantiation that it
// uses, until the optimiser has inlined all the uses. Then no other unit can
// link to it.

#ifndef CULINT_LINK_DISCARDED_H
#define CULINT_LINK_DISCARDED_H

#include "Link/Module.h"

namespace culint {

/// The functions of \p M that are sure to be gone from that side of its object.
/// One whose fate hangs on the optimiser's finer estimates is not among them.
DenseSet<Name> findDiscarded(const Module &M, Side On);

} // namespace culint

#endif
