// Which global variables a unit's code reads and writes, on any path. Where
// value flow says what does happen, this bounds what can.

#ifndef CULINT_LINK_ACCESSES_H
#define CULINT_LINK_ACCESSES_H

#include "Link/Module.h"

namespace culint {

struct Access {
  /// Where the variable is named for its first read, and its first write.
  Location Read, Written;
  bool IsWrittenByHost = false;
  /// Its address goes where it is not followed.
  bool Escapes = false;

  bool mayBeWritten() const { return Escapes || Written; }
};

/// By key.
using VariableAccesses = DenseMap<Name, Access>;

VariableAccesses findAccesses(const Module &M);

} // namespace culint

#endif
