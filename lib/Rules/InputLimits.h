#ifndef CULINT_RULES_INPUTLIMITS_H
#define CULINT_RULES_INPUTLIMITS_H

#include "Support/LLVM.h"

#include <cstdint>
#include <map>
#include <string>

namespace culint {

/// How large the inputs are that the rules on large inputs may choose.
struct InputLimits {
  /// The memory of a large GPU.
  static constexpr int64_t UsualBytes = int64_t{80} << 30;

  /// `index-overflow` has been asked for, and so may go past the program's own
  /// values.
  bool TriesLargeIndices = false;
  int64_t MaxBytes = UsualBytes;
  /// By the name of a parameter or an input.
  std::map<std::string, int64_t, std::less<>> MaxSizes;
};

} // namespace culint

#endif
