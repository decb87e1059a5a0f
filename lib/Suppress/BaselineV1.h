// The entries of baselines of version 1. Each accepts one line with all its
// causes, since it records nothing else.

#ifndef CULINT_SUPPRESS_BASELINEV1_H
#define CULINT_SUPPRESS_BASELINEV1_H

#include "Suppress/Identity.h"

namespace culint {

struct PlaceEntry {
  std::string RuleId, Path, Code;
  /// Hashes of the function's first line and of the lines on either side.
  std::string Heading, Neighbours;
};

/// Which of \p Found are in \p Accepted. Each entry there stands for one
/// finding, and is taken out once it has.
std::vector<bool> matchPlaces(ArrayRef<Finding> Found,
                              std::vector<PlaceEntry> &Accepted, StringRef Root,
                              Sources &Files);

} // namespace culint

#endif
