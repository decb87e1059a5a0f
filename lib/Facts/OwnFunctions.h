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

/// A type that has a pointer to its elements, and a size for each dimension.
struct OwnTensor {
  /// Its members are functions, and get models. Otherwise they are fields.
  bool hasMethods() const { return Data.ends_with("()"); }

  /// With all their scopes.
  std::vector<std::string> Types;
  /// As the settings spell them; the last three may be empty.
  std::string Data, Sizes, Strides, Count, Element;

  void fields(auto &Visit) {
    Visit(Types, Data, Sizes, Strides, Count, Element);
  }
};

struct OwnFunctions {
  bool empty() const {
    return All.empty() && Tensors.empty() && Models.empty();
  }
  /// The number by which UnitFacts::OwnUsed knows \p Tensor.
  uint32_t numberOf(const OwnTensor &Tensor) const {
    return All.size() + (&Tensor - Tensors.data());
  }

  std::vector<OwnFunction> All;
  std::vector<OwnTensor> Tensors;
  /// A list in the schema of the built-in models, as YAML on one line.
  std::string Models;

  void fields(auto &Visit) { Visit(All, Tensors, Models); }
};

inline constexpr StringLiteral StandInPrefix = "culint.";
inline constexpr StringLiteral ErrorCheckStandIn = "culint.checks";

} // namespace culint

#endif
