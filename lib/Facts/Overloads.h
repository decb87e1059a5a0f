// The tables go by name, so an overload that means something else needs
// another.

#ifndef CULINT_FACTS_OVERLOADS_H
#define CULINT_FACTS_OVERLOADS_H

#include "Support/LLVM.h"

namespace culint {

/// The name in the tables of the \p LibraryName that has so many \p Parameters.
inline StringRef nameOfOverload(StringRef LibraryName, size_t Parameters) {
  if (Parameters == 4 && (LibraryName == "cudaMallocAsync" ||
                          LibraryName == "cudaMallocAsync_ptsz"))
    return "cudaMallocFromPoolAsync";
  return LibraryName;
}

} // namespace culint

#endif
