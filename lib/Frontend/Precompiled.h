#ifndef CULINT_FRONTEND_PRECOMPILED_H
#define CULINT_FRONTEND_PRECOMPILED_H

#include "IR/Location.h"

#include <optional>
#include <string>
#include <vector>

namespace culint {

/// What a parse would have learnt while it read the project's headers that are
/// precompiled.
struct ProjectCode {
  bool DependsOnSide = false;
  bool DependsOnArch = false;
  /// Declarations, by their numbers in the precompiled file.
  std::vector<uint64_t> TopLevel, LibraryKernels;
  std::vector<Location> Nolints;

  void fields(auto &Visit) {
    Visit(DependsOnSide, DependsOnArch, TopLevel, LibraryKernels, Nolints);
  }
};

/// The headers that a parse starts from; they also stand for the prelude.
struct Precompiled {
  /// Empty for none.
  std::string File;
  /// Set if they were compiled with all the unit's own flags.
  std::optional<ProjectCode> Preamble;
};

} // namespace culint

#endif
