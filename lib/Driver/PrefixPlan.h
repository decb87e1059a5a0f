#ifndef CULINT_DRIVER_PREFIXPLAN_H
#define CULINT_DRIVER_PREFIXPLAN_H

#include "Driver/Prefix.h"

namespace culint {

/// Precompiling headers takes this many times as long as parsing them.
inline constexpr double BuildCost = 1.8;

struct SurveyedUnit {
  const Unit *U = nullptr;
  std::string Family;
  Survey Found;

  /// Set by planPrefixes: its prefix, and the bytes that it must still parse.
  std::optional<size_t> Chosen;
  uint64_t BytesLeft = 0;
  /// Set by planPreambles.
  std::optional<size_t> ChosenPreamble;
};

/// Chooses the prefixes that save more parsing than they cost; \p Existing
/// cost nothing. A unit gets only headers that it includes anyway.
std::vector<Prefix> planPrefixes(llvm::MutableArrayRef<SurveyedUnit> Units,
                                 ArrayRef<Prefix> Existing);

/// Likewise for preambles, once the units have their \p Prefixes.
std::vector<Preamble> planPreambles(
    llvm::MutableArrayRef<SurveyedUnit> Units, ArrayRef<Prefix> Prefixes,
    function_ref<bool(const SurveyedUnit &, const Preamble &)> Exists);

} // namespace culint

#endif
