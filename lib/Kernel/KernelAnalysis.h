#ifndef CULINT_KERNEL_KERNELANALYSIS_H
#define CULINT_KERNEL_KERNELANALYSIS_H

#include "Kernel/Divergence.h"
#include "Kernel/Races.h"
#include "Kernel/StaleSlots.h"
#include "Kernel/UnwrittenSlots.h"

#include <deque>
#include <optional>
#include <vector>

namespace culint {

/// What the rules on threads ask of one summary. Each answer is worked out
/// once.
class KernelAnalysis {
public:
  /// Whether a concrete run brings each thread of a witness to its event. If
  /// they are \p InOnePhase, they must have passed as many barriers.
  using Replayer = function_ref<bool(const LaunchWitness &, bool InOnePhase)>;

  KernelAnalysis(PathSolver &Solver, const KernelSummary &Kernel,
                 LaneTableCache &Tables, FruitlessSearches &Fruitless,
                 Replayer Replays)
      : Solver(Solver), Kernel(Kernel), Replays(Replays), Guards(Kernel),
        Tables(Tables), Fruitless(Fruitless) {}

  /// The first block under each scenario that the kernel suits; of trials,
  /// under the likeliest. A device function has none.
  ArrayRef<LaneEvaluator *> blocks() {
    return Kernel.isOfKernel() ? findBlocks() : ArrayRef<LaneEvaluator *>();
  }
  /// Another block of \p Like's launch, or under \p Path.
  LaneEvaluator &blockAt(const LaneEvaluator &Like, BlockIndex Index,
                         bool IsAcrossBlocks = false);
  LaneEvaluator &blockUnder(const LaneEvaluator &Like, PathCondition Path);
  /// The second block along each axis, where the launch means to have one, and
  /// the last if that is known.
  SmallVector<BlockIndex, 3> neighboursOf(LaneEvaluator &First) const;

  /// Each has been replayed.
  ArrayRef<Race> races();
  ArrayRef<Divergence> divergences();
  std::vector<StaleSlot> staleSlots();
  std::vector<UnwrittenSlot> unwrittenSlots();
  /// Why the search for those has not settled \p Event; null if it has.
  const Cause *doubtOn(const ThreadEvent &Event) const;

  /// A replayed run in which \p Threads come to \p At, under no guard that is
  /// worse than \p Trusted.
  std::optional<LaunchWitness> findWitness(LaneEvaluator &Block,
                                           const Occurrence &At,
                                           ArrayRef<ThreadId> Threads,
                                           GuardKind Trusted);

  PathSolver &Solver;
  const KernelSummary &Kernel;
  /// An `assert` that is compiled out may rule out all but the program's own
  /// sizes.
  bool HasIdleAssertion = false;

private:
  enum class Fit : uint8_t { No, Loose, Exact };
  ArrayRef<LaneEvaluator *> findBlocks();
  /// How a trial's block suits the kernel's shared arrays.
  Fit fitOf(LaneEvaluator &Block);
  std::vector<Race> racesIn(LaneEvaluator &Block, const ConflictPolicy &Policy);
  void doubtAll(function_ref<bool(const ThreadEvent &)> Matches,
                const Cause &Why);

  Replayer Replays;
  GuardClassifier Guards;
  LaneTableCache &Tables;
  FruitlessSearches &Fruitless;
  std::deque<Scenario> Scenarios;
  std::deque<LaneEvaluator> Evaluators;
  std::optional<SmallVector<LaneEvaluator *>> Blocks;
  /// For a trial that the code does not bear out: the next, which has to agree.
  DenseMap<const LaneEvaluator *, LaneEvaluator *> SecondTrials;
  std::optional<std::vector<Race>> Races;
  std::optional<std::vector<Divergence>> Divergences;
  DenseMap<const ThreadEvent *, Cause> Doubts;
};

} // namespace culint

#endif
