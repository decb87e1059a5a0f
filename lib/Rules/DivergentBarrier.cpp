#include "Rules/Rule.h"
#include "Rules/ThreadCheck.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace culint {
namespace {

/// The latest condition on the way to \p Barrier that depends on the thread.
const Assumption *forkBefore(const KernelSummary &Kernel,
                             const ThreadEvent &Barrier) {
  for (const Assumption *Each : Kernel.guardsOf(Barrier.Path))
    if (Each->K != Assumption::Kind::Given && Each->Holds->varies(ByThread))
      return Each;
  return nullptr;
}

constexpr StringLiteral MoveBarrier =
    "move the barrier to where every thread comes to it, and keep only the "
    "work under the condition";

class DivergentBarrierCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onKernel(KernelAnalysis &Threads) override {
    for (const Divergence &Each : Threads.divergences()) {
      const ThreadWitness &Waits = Each.Witness.Threads[0],
                          &Skips = Each.Witness.Threads[1];
      bool IsInFirstBlock = llvm::all_of(llvm::drop_begin(Skips.Index, 3),
                                         [](Wide Axis) { return Axis == 0; });
      std::string Second = describeThread(Each.Witness, Skips);
      explain(Threads, Each.Witness, "next-barrier", *Waits.Event, Each.Fork,
              IsInFirstBlock ? describeThread(Each.Witness, Waits)
                             : describeThreadInGrid(Each.Witness, Waits),
              Second + (Each.IsCertain ? " skips" : " may skip") +
                  " on its way to another barrier",
              {Skips.Event->At->Where, Second + " waits here instead"});
    }
    if (Threads.divergences().empty() &&
        llvm::any_of(Threads.Kernel.Events, [&](const ThreadEvent &Each) {
          return Each.isBlockBarrier() && forkBefore(Threads.Kernel, Each);
        })) {
      for (const Race &Each : Threads.races())
        if (Each.K == Race::Kind::SkippedBarrier)
          reportGuardedData(Threads, Each);
      for (const StaleSlot &Each : Threads.staleSlots())
        reportStaleSlot(Threads, Each);
    }
    concludeAll(Threads, std::mem_fn(&ThreadEvent::isBlockBarrier));
  }

private:
  void reportGuardedData(const KernelAnalysis &Threads, const Race &Pair) {
    const ThreadEvent &Later = *Pair.later().Event;
    std::string First = describeThread(Pair.Witness, Pair.earlier()),
                Second = describeThread(Pair.Witness, Pair.later());
    explain(Threads, Pair.Witness, "guarded-data", *Pair.Between,
            forkBefore(Threads.Kernel, *Pair.Between),
            describeThread(Pair.Witness, Pair.Waits),
            formatv("{0} skips on its way to the {1}memory that it guards",
                    Second, Later.isShared() ? "shared " : ""),
            {Later.At->Where,
             formatv("{0} {1} {2} here, which {3} {4} before the barrier",
                     Second, verbOf(Later), describePlace(Pair.later()), First,
                     verbOf(*Pair.earlier().Event))});
  }

  void reportStaleSlot(const KernelAnalysis &Threads, const StaleSlot &Slot) {
    const ThreadWitness &Reads = Slot.Witness.Threads[0],
                        &Leaves = Slot.Witness.Threads[1];
    std::string First = describeThread(Slot.Witness, Reads),
                Second = describeThread(Slot.Witness, Leaves);
    explain(Threads, Slot.Witness, "stale-slot", *Slot.Barrier, Slot.Fork,
            First, Second + " skips, as it leaves the loop a round earlier",
            {Reads.Event->At->Where,
             formatv("{0} reads {1} here, which still holds what {2} wrote in "
                     "the round before",
                     First, describePlace(Reads), Second)},
            "let all threads of the block go round the loop equally often, and "
            "have those with no work store a neutral value");
  }

  void explain(const KernelAnalysis &Threads, const LaunchWitness &Witness,
               StringRef Pattern, const ThreadEvent &Barrier,
               const Assumption *Fork, StringRef Waits, const Twine &Skips,
               Note Then, StringRef Help = MoveBarrier) {
    suppress(barrierDiverges(Threads.Kernel));
    Finding *F = reportAt(Threads, Witness, Pattern, *Barrier.At,
                          Waits + " waits at a barrier that " + Skips,
                          {{Fork && Fork->Test ? Fork->Test->Where : Location(),
                            "this condition depends on the thread"},
                           std::move(Then)},
                          Help.str());
    if (F)
      F->SuppressedBy = {slotIsUnwritten(Threads.Kernel)};
  }
};

constexpr StringLiteral Patterns[] = {"next-barrier", "guarded-data",
                                      "stale-slot"};

} // namespace

extern const Rule DivergentBarrier = {
    "divergent-barrier", Level::Warning,
    "Some threads of a block skip a barrier, and go on to another or to the "
    "data that it guards",
    Patterns, create<DivergentBarrierCheck>};

} // namespace culint
