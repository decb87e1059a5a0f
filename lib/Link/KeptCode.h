// What is left of a program's host code once the linker has dropped the
// sections that nothing refers to. It asks for no symbol that only those need.

#ifndef CULINT_LINK_KEPTCODE_H
#define CULINT_LINK_KEPTCODE_H

#include "Link/Program.h"

namespace culint {

/// The entries of the members' Module::reached that are sure to stay.
DenseSet<const Reached *> findKeptCode(const Program &P);

} // namespace culint

#endif
