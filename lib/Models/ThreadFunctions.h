// What library functions and variables mean to the threads of a block.

#ifndef CULINT_MODELS_THREADFUNCTIONS_H
#define CULINT_MODELS_THREADFUNCTIONS_H

#include "Support/Name.h"

#include <cstdint>

namespace culint {

/// The variables that tell a thread where it is.
enum class Coordinate : uint8_t {
  None,
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  WarpSize,
};

Coordinate coordinateOf(StringRef Identifier);
/// Among the axes of threadIdx, blockIdx, blockDim and gridDim.
inline size_t firstAxisOf(Coordinate Is) {
  return 3 * (static_cast<size_t>(Is) - 1);
}

/// What a library function does for the threads of a block.
enum class ThreadRole : uint8_t {
  /// It may make any threads wait for each other, as `cuda::barrier` does.
  MayWait,
  /// It makes none wait. Of a Pure one, equal arguments give equal results.
  Harmless,
  Pure,
  Identity,
  Minimum,
  Maximum,
  Multiplies,
  Traps,
  /// Each has an address first.
  Loads,
  Stores,
  Atomic,
  Copies,
  /// A member of a number that is a class, such as `__half`.
  Number,
  /// Any result is the same for the whole block.
  BlockBarrier,
  /// The threads of a warp run it together. All but the first take a mask.
  WarpWide,
  WarpMasked,
  ShuffleFrom,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  /// Of cooperative groups: what makes the block's group, or divides a group.
  ThisBlock,
  Partitions,
  /// The members of a block, a grid, a tile, and a group of any kind.
  BlockRank,
  BlockThreads,
  BlockThreadIndex,
  BlockGroupIndex,
  BlockDimensions,
  GridRank,
  TileRank,
  TileThreads,
  TileNumber,
  TileCount,
  GroupRank,
  GroupThreads,
  GroupBarrier,
};

/// None for a function that the table lacks.
std::optional<ThreadRole> threadRoleOf(Name LibraryName);

/// Whether the first template argument of \p Class counts a tile's threads.
bool isThreadTile(StringRef Class);

} // namespace culint

#endif
