#ifndef CULINT_PRECOMPILE_PREFIXPLAN_H
#define CULINT_PRECOMPILE_PREFIXPLAN_H

#include "Precompile/Prefix.h"

namespace culint {

/// Costs are in bytes of a library to parse. Precompiling takes this many times
/// as long, once it has started.
inline constexpr double BuildCost = 1.8, CostToStart = 500e3;

struct SurveyedUnit {
  const Unit *U = nullptr;
  std::string Family;
  Survey Found;
};

/// A unit as the host sees it, or as the device does.
struct PlannedView {
  const SurveyedUnit *Of = nullptr;
  /// If not, it takes what is there in case it is parsed after all.
  bool IsExpected = true;

  /// Set by planPrefixes: its prefix, and the bytes that it must still parse.
  std::optional<size_t> Chosen;
  uint64_t BytesLeft = 0;
  /// Set by planPreambles.
  std::optional<size_t> ChosenPreamble;
};

/// Chooses the prefixes that save more parsing than they cost, for views of one
/// side; \p Existing cost nothing. A view gets only headers that it includes
/// anyway.
std::vector<Prefix> planPrefixes(llvm::MutableArrayRef<PlannedView> Views,
                                 bool IsForDevice, ArrayRef<Prefix> Existing);

/// Likewise for preambles, once the views have their \p Prefixes.
std::vector<Preamble>
planPreambles(llvm::MutableArrayRef<PlannedView> Views,
              ArrayRef<Prefix> Prefixes,
              function_ref<bool(const PlannedView &, const Preamble &)> Exists);

} // namespace culint

#endif
