// CUDA's limits on a launch, and the replay's tests of them.

#ifndef CULINT_RULES_LAUNCHLIMITS_H
#define CULINT_RULES_LAUNCHLIMITS_H

#include "Replay/Replay.h"

#include <array>

namespace culint {

/// The same on every GPU since compute capability 3.0.
inline constexpr std::array<int64_t, 3> MaxInGrid = {INT32_MAX, 65535, 65535};
inline constexpr std::array<int64_t, 3> MaxInBlock = {1024, 1024, 64};
inline constexpr int64_t MaxThreads = 1024, MaxSharedByDefault = 48 << 10;

/// Where the replay has them in Arrival::Numbers.
inline constexpr size_t GridAt = 0, BlockAt = 3, SharedAt = 6;

inline bool isPastAxis(const Arrival &Has, int64_t At) {
  return Has.Numbers[At] > (At < 3 ? MaxInGrid : MaxInBlock)[At % 3];
}

/// An axis that is not known is at least 1.
inline bool hasMoreThreads(const Arrival &Has, int64_t Most) {
  Wide Threads = 1;
  for (std::optional<Wide> Size : ArrayRef(Has.Numbers).slice(BlockAt, 3))
    Threads *= Size.value_or(1);
  return Threads > Most;
}

inline bool hasMoreShared(const Arrival &Has, int64_t Most) {
  return Has.Numbers[SharedAt] > Most;
}

/// The suppression of code that asks for more shared memory for \p Kernel; with
/// no name, for a kernel that is not known.
inline std::string optsInToShared(Name Kernel) {
  return ("opts in " + Kernel.str()).str();
}

} // namespace culint

#endif
