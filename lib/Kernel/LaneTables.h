// Numbers that depend on threadIdx. Each is held as its value in every thread
// of one block, so `threadIdx.x ^ 16` is as exact as `4 * threadIdx.x`.

#ifndef CULINT_KERNEL_LANETABLES_H
#define CULINT_KERNEL_LANETABLES_H

#include "Models/Coordinates.h"
#include "Symbolic/Bounds.h"

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <bitset>
#include <cstdint>
#include <deque>
#include <map>
#include <tuple>
#include <vector>

namespace culint {

/// A thread's rank in its block. Each WarpSize in a row are one warp.
using ThreadId = unsigned;
using LaneMask = std::bitset<MaxThreadsInBlock>;
using BlockShape = std::array<unsigned, 3>;

/// \p Threads must not be empty.
inline ThreadId firstOf(const LaneMask &Threads) {
  ThreadId First = 0;
  while (!Threads[First])
    ++First;
  return First;
}

/// It is zero in thread 0, and not in all.
struct LaneTable {
  /// The threads, by their values.
  ArrayRef<uint16_t> order() const;

  std::vector<int64_t> Values;
  int64_t Min = 0, Max = 0;
  mutable std::vector<uint16_t> Order;
};

/// A number in each thread, modulo 2^64.
struct Lanes {
  int64_t in(ThreadId Thread) const {
    return static_cast<int64_t>(static_cast<uint64_t>(Base) +
                                (Table ? Table->Values[Thread] : 0));
  }
  Bounds range() const {
    return {Wide{Base} + (Table ? Table->Min : 0),
            Wide{Base} + (Table ? Table->Max : 0)};
  }

  int64_t Base = 0;
  /// Null if it is the same in all.
  const LaneTable *Table = nullptr;
};

/// Size bytes at an address, in each thread.
struct LaneSpan {
  Lanes At;
  uint32_t Size = 0;
};

/// Owns the tables of one shape of block. Equal ones are the same object and
/// each result is remembered, so few operations visit the threads.
class LaneTables {
public:
  explicit LaneTables(BlockShape Shape);

  Lanes index(size_t Axis) const { return Indices[Axis]; }
  /// \p A plus \p B times \p Factor.
  Lanes add(Lanes A, Lanes B, int64_t Factor = 1);
  /// \p How must tell \p Compute from any other function.
  Lanes apply(uint64_t How, Lanes A, Lanes B,
              function_ref<int64_t(int64_t, int64_t)> Compute);
  Lanes tabulate(function_ref<int64_t(ThreadId)> ValueIn);
  const LaneMask &within(Lanes A, Bounds Limits);
  LaneMask where(function_ref<bool(ThreadId)> Holds) const;

  /// Whether two threads come to the same byte. They may be the same thread if
  /// they are \p OfTwoBlocks.
  bool mayOverlap(const LaneSpan &A, const LaneSpan &B, bool OfTwoBlocks);
  /// Visits such threads, by rising address, until \p Visit returns true.
  void forEachOverlap(const LaneSpan &A, const LaneMask &InA, const LaneSpan &B,
                      const LaneMask &InB,
                      function_ref<bool(ThreadId, ThreadId)> Visit) const;

  size_t bytes() const {
    return Tables.size() * Count * sizeof(int64_t) +
           Masks.size() * sizeof(LaneMask);
  }

  const BlockShape Shape;
  const unsigned Count;
  LaneMask All;

private:
  using Key = std::tuple<uint64_t, const LaneTable *, int64_t,
                         const LaneTable *, int64_t>;

  std::array<Lanes, 3> Indices;
  std::deque<LaneTable> Tables;
  DenseMap<uint64_t, const LaneTable *> ByHash;
  DenseMap<Key, Lanes> Results;
  DenseMap<Key, bool> Overlaps;
  std::map<std::tuple<const LaneTable *, Wide, Wide>, LaneMask> Masks;
};

/// The tables of each shape, which the launches of one program share.
class LaneTableCache {
public:
  LaneTables &of(BlockShape Shape) {
    return All.try_emplace(Shape, Shape).first->second;
  }
  /// Call it only while no table is in use.
  void trim();

private:
  std::map<BlockShape, LaneTables> All;
};

} // namespace culint

#endif
