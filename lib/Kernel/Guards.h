// The conditions on the way to an event that a scenario does not decide.

#ifndef CULINT_KERNEL_GUARDS_H
#define CULINT_KERNEL_GUARDS_H

#include "Kernel/Unrolling.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <tuple>

namespace culint {

/// Each is trusted less than the one before.
enum class GuardKind : uint8_t {
  /// It is the same in all threads, as a test of an argument is.
  Uniform,
  /// As `i < n`.
  Limit,
  /// An ordering of data that each thread reads for itself.
  Data,
  /// An ordering of a value that may differ between threads.
  Unclear,
  /// It may be there to pick one thread out, as `i % n == 0` or `key[i] == k`.
  Pick,
  /// It waits for another thread.
  Signal,
};

struct Guard {
  bool isSame(const Guard &Other) const {
    return Holds == Other.Holds && In == Other.In;
  }

  const Assumption *From = nullptr;
  const Term *Holds = nullptr;
  const Iteration *In = nullptr;
  GuardKind K = GuardKind::Uniform;
};

using GuardList = SmallVector<Guard, 4>;

GuardKind worstOf(ArrayRef<Guard> Guards);

class GuardClassifier {
public:
  explicit GuardClassifier(const KernelSummary &Kernel);

  /// Those of \p At that \p Thread is not sure to pass, latest first.
  GuardList undecided(LaneEvaluator &Block, const Occurrence &At,
                      ThreadId Thread) const;
  GuardKind kindOf(LaneEvaluator &Block, const Term *Holds,
                   const Iteration *In) const;

private:
  bool isUnclear(const LaneEvaluator &Block, const Term &Variable,
                 const Iteration *In) const;

  /// What decides whether a thread comes to a barrier of the block is the same
  /// in all threads, or the kernel would hang.
  DenseSet<const Term *> Uniform;
  /// Of each condition: the threads that are sure to pass it, and its kind.
  mutable DenseMap<
      std::tuple<const LaneEvaluator *, const Term *, const Iteration *>,
      std::pair<LaneMask, GuardKind>>
      Known;
};

} // namespace culint

#endif
