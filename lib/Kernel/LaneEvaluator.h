// The terms of a summary, in all threads of one block at once.
//
// A variable that the scenario leaves free gets a large number that is made up
// for it. Two addresses are then equal only if they are so for any value, as
// `row * n + i` is for the same `row` and `i`.

#ifndef CULINT_KERNEL_LANEEVALUATOR_H
#define CULINT_KERNEL_LANEEVALUATOR_H

#include "Kernel/Scenario.h"

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <deque>
#include <map>
#include <tuple>

namespace culint {

/// One iteration of a loop, within those of the loops around it.
struct Iteration {
  const Term *Counter = nullptr;
  int64_t Number = 0;
  const Iteration *Outer = nullptr;
  /// Stands for all their numbers.
  uint64_t Key = 0;
};

/// \p In without the loops that began after the term with the Id \p Newest.
const Iteration *iterationFor(const Iteration *In, uint32_t Newest);

struct LaneValue {
  /// Each says less than the one before.
  enum class Kind : uint8_t {
    Known,
    /// It has made-up numbers in it: only equality means anything.
    Generic,
    /// Only that it differs between two threads means anything.
    Loose,
    Unknown,
  };
  bool isKnown() const { return K == Kind::Known; }
  bool isComparable() const { return K <= Kind::Generic; }

  Kind K = Kind::Unknown;
  Lanes Is;
};

/// The threads in which something holds, and those in which it may.
struct LaneTruth {
  LaneMask Sure, Possible;
};

using BlockIndex = std::array<int64_t, 3>;

class LaneEvaluator {
public:
  /// If \p IsAcrossBlocks, its values are compared with another block's.
  LaneEvaluator(PathSolver &Solver, const KernelSummary &Kernel,
                const Scenario &Under, LaneTables &Tables,
                BlockIndex Block = {}, bool IsAcrossBlocks = false)
      : Solver(Solver), Kernel(Kernel), Under(Under), Tables(Tables),
        Block(Block), IsAcrossBlocks(IsAcrossBlocks) {}

  const Iteration *iteration(const Term *Counter, int64_t Number,
                             const Iteration *Outer);

  LaneValue valueOf(const Term *T, const Iteration *In);
  /// The offset of \p Access, plus its buffer's address if threads differ in
  /// it.
  LaneValue addressOf(const ThreadEvent &Access, const Iteration *In);
  LaneTruth truthOf(const Term *T, const Iteration *In);
  /// Of that one assumption; null if it says nothing.
  static const Term *conditionOf(const Assumption &Guard);
  /// The threads that take \p Path.
  const LaneTruth &reach(PathCondition Path, const Iteration *In);

  PathSolver &Solver;
  const KernelSummary &Kernel;
  const Scenario &Under;
  LaneTables &Tables;
  const BlockIndex Block;
  const bool IsAcrossBlocks;

private:
  LaneValue compute(const Term &T, const Iteration *In);
  LaneValue variable(const Term &V, const Iteration *In);
  LaneValue operation(const Term &T, const Iteration *In);
  LaneValue choice(const Term &T, const Iteration *In);
  /// A made-up number for each two values that \p A and \p B have in a thread.
  Lanes scramble(uint64_t Seed, Lanes A, Lanes B = {});

  std::map<std::tuple<const Term *, int64_t, const Iteration *>, Iteration>
      Iterations;
  DenseMap<std::pair<const Term *, const Iteration *>, LaneValue> Values;
  DenseMap<std::pair<PathCondition, const Iteration *>, const LaneTruth *>
      Paths;
  std::deque<LaneTruth> Truths;
};

} // namespace culint

#endif
