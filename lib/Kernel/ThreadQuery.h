// The search for the inputs with which given threads come to given events.

#ifndef CULINT_KERNEL_THREADQUERY_H
#define CULINT_KERNEL_THREADQUERY_H

#include "Kernel/Guards.h"
#include "Symbolic/Search.h"

#include <array>
#include <map>
#include <optional>
#include <tuple>

namespace culint {

/// Solves \p Truths together with what \p Path says of their variables, and of
/// those of \p Also. Any of those may be chosen.
Solution solveOnPath(PathCondition Path, ArrayRef<const Term *> Truths,
                     ArrayRef<const Term *> Also = {});

/// One thread at one event, in a witness.
struct ThreadWitness {
  const ThreadEvent *Event = nullptr;
  /// Its threadIdx and its blockIdx.
  std::array<Wide, 6> Index = {};
  /// Of an access, if the witness decides it.
  std::optional<Wide> Offset;
};

/// The run in which a fault of threads happens.
struct LaunchWitness {
  const Scenario *Under = nullptr;
  Box Values;
  /// Those of Values that bear on the threads, and not only on the host's way.
  Box Decisive;
  SmallVector<ThreadWitness, 2> Threads;
};

class ThreadQuery {
public:
  ThreadQuery(PathSolver &Solver, const KernelSummary &Kernel,
              const Scenario &Under)
      : Solver(Solver), Kernel(Kernel), Under(Under) {}

  /// The terms of a thread's threadIdx and blockIdx.
  using Thread = std::array<const Term *, 6>;
  Thread thread(const LaneEvaluator &Block, ThreadId Rank) const;
  /// Likewise, but the search may choose its block.
  Thread inAnyBlock(const LaneEvaluator &Block, ThreadId Rank) const;
  /// That \p Who comes to \p At; null if data or an unknown has a say in that.
  const Term *guardOf(const Thread &Who, const Occurrence &At);

  /// \p T as \p Who has it. A loop that is not among \p In keeps its counter.
  const Term *seenBy(const Thread &Who, const Term *T,
                     const Iteration *In = nullptr);

  void require(const Term *Truth) { Truths.push_back(Truth); }
  /// Of \p Guards, those that a search can choose to hold.
  void require(const Thread &Who, ArrayRef<Guard> Guards);
  /// Makes \p Who at \p At the witness's next thread.
  void include(const Thread &Who, const Occurrence &At);

  ArrayRef<const Term *> truths() const { return Truths; }
  std::optional<LaunchWitness> solve();
  /// Whether the last search has shown that there is no solution.
  bool isImpossible() const { return IsImpossible; }

private:
  struct Included {
    const ThreadEvent *Event;
    Thread Who;
    const Term *Offset;
  };

  PathSolver &Solver;
  const KernelSummary &Kernel;
  const Scenario &Under;
  SmallVector<const Term *> Truths;
  SmallVector<Included, 2> Threads;
  bool IsImpossible = false;
  /// For each variable that a kernel makes: one for each iteration, and for
  /// each thread or block that it may differ by.
  std::map<std::tuple<const Term *, uint64_t, Thread>, const Term *> Copies;
};

} // namespace culint

#endif
