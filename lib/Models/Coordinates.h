// The variables that tell a thread where it is.

#ifndef CULINT_MODELS_COORDINATES_H
#define CULINT_MODELS_COORDINATES_H

#include "Support/LLVM.h"

#include "llvm/ADT/StringSwitch.h"

#include <cstddef>
#include <cstdint>

namespace culint {

inline constexpr unsigned WarpSize = 32, MaxThreadsInBlock = 1024;

enum class Coordinate : uint8_t {
  None,
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  WarpSize,
};

inline Coordinate coordinateOf(StringRef Identifier) {
  return llvm::StringSwitch<Coordinate>(Identifier)
      .Case("threadIdx", Coordinate::ThreadIndex)
      .Case("blockIdx", Coordinate::BlockIndex)
      .Case("blockDim", Coordinate::BlockSize)
      .Case("gridDim", Coordinate::GridSize)
      .Case("warpSize", Coordinate::WarpSize)
      .Default(Coordinate::None);
}

/// Among the axes of threadIdx, blockIdx, blockDim and gridDim.
inline size_t firstAxisOf(Coordinate Is) {
  return 3 * (static_cast<size_t>(Is) - 1);
}

/// The threads that a barrier, a fence or an atomic operation is for. Models
/// give one by its number.
enum class ThreadScope : uint8_t { Unknown, Warp, Block, Grid };

} // namespace culint

#endif
