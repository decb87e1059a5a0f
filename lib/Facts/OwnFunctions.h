// What the settings say that the project's functions do. Beside each call of
// one, the frontend puts a call of a stand-in that has a model, so that
// no analysis needs to know of the settings.

#ifndef CULINT_FACTS_OWNFUNCTIONS_H
#define CULINT_FACTS_OWNFUNCTIONS_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint {

struct OwnFunction {
  enum class Role : uint8_t { Allocates, Frees, Launches, Checks };

  Role Does = Role::Checks;
  /// With as many of its scopes as the user has written.
  std::string Spelling;
  /// The last word of its stand-in's name.
  std::string Memory = "device";
  /// Each a parameter's name, its number from 1, or empty.
  std::string Pointer, Size;
  std::string Kernel, Grid, Block, SharedBytes, Stream, Arguments;

  void fields(auto &Visit) {
    Visit(Does, Spelling, Memory, Pointer, Size, Kernel, Grid, Block,
          SharedBytes, Stream, Arguments);
  }
};

struct OwnFunctions {
  std::vector<OwnFunction> All;
};

inline constexpr StringLiteral StandInPrefix = "culint.";
inline constexpr StringLiteral ErrorCheckStandIn = "culint.checks";

} // namespace culint

#endif
