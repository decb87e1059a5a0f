// A model as a function of the IR, so that every engine runs the same thing.

#ifndef CULINT_MODELS_EXPANSION_H
#define CULINT_MODELS_EXPANSION_H

#include "Models/Model.h"

namespace culint {

struct ExpandedModel {
  const Model *From = nullptr;
  /// The library's function, with the model as its code. Each Effect
  /// instruction has the effect's operands as its arguments, in their order.
  Symbol Function;
  /// By instruction; null for any but an Effect.
  std::vector<const Effect *> Effects;
};

ExpandedModel expand(const Model &From, const Symbol &Function);

/// Whether \p Word is one of those, such as `element`, that a model's
/// expressions may use to ask about the function's declaration.
bool isDeclarationFact(StringRef Word);

} // namespace culint

#endif
