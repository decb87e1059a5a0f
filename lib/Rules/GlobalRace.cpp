#include "Rules/Pictures.h"
#include "Rules/Rule.h"
#include "Rules/ThreadCheck.h"
#include "Rules/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {
namespace {

class GlobalRaceCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onKernel(KernelAnalysis &Threads) override {
    for (const Race &Each : Threads.races())
      if (!Each.later().Event->isShared() &&
          Each.K != Race::Kind::SkippedBarrier)
        if (Finding *F = Each.K == Race::Kind::NarrowScope
                             ? reportScope(Threads, Each)
                             : reportRace(Threads, Each)) {
          F->Picture = pictureRace(Threads.Kernel, Each);
          if (!Each.isAcrossBlocks())
            F->SuppressedBy = {barrierDiverges(Threads.Kernel)};
        }
    concludeAll(Threads, [](const ThreadEvent &Each) {
      return Each.is(ThreadEvent::Kind::Write) && !Each.isShared();
    });
  }

private:
  static std::string describe(const Race &Pair, const ThreadWitness &Who) {
    return Pair.isAcrossBlocks() ? describeThreadInGrid(Pair.Witness, Who)
                                 : describeThread(Pair.Witness, Who);
  }

  Finding *reportScope(const KernelAnalysis &Threads, const Race &Pair) {
    const ThreadEvent &Earlier = *Pair.earlier().Event,
                      &Later = *Pair.later().Event;
    std::string First = describe(Pair, Pair.earlier()),
                Second = describe(Pair, Pair.later()),
                Place = describePlace(Pair.later());
    if (!Pair.Between)
      return reportAt(
          Threads, Pair.Witness, "narrow-scope",
          *(Earlier.Scope == ThreadScope::Block ? Earlier : Later).At,
          formatv("{0} and {1} both update {2}, with an operation that is "
                  "atomic only within a block",
                  First, Second, Place),
          {}, "use the function without '_block'");
    return reportAt(Threads, Pair.Witness, "narrow-scope", *Pair.Between->At,
                    formatv("{0} reads {1}, which {2} publishes with a fence "
                            "that holds only within its block",
                            Second, Place, First),
                    {{Earlier.At->Where, First + " writes it here"},
                     {Later.At->Where, Second + " reads it here"}},
                    "use the fence for the whole device:\n__threadfence();");
  }

  Finding *reportRace(const KernelAnalysis &Threads, const Race &Pair) {
    const ThreadEvent &Earlier = *Pair.earlier().Event,
                      &Later = *Pair.later().Event;
    std::string First = describe(Pair, Pair.earlier()),
                Second = describe(Pair, Pair.later()),
                Place = describePlace(Pair.later());
    if (Pair.IsUpdate)
      return reportAt(Threads, Pair.Witness, "lost-update", *Later.At,
                      formatv("{0} and {1} both read and then write {2}, so "
                              "one update may be lost",
                              First, Second, Place),
                      {},
                      Later.At->In.S->IsLibrary
                          ? "give each thread an object of its own for " +
                                quoted(Later.At->In.S->Spelling)
                          : "update it with an atomic function, such as "
                            "atomicAdd; or let only one thread do it");
    if (Earlier.is(ThreadEvent::Kind::Write) &&
        Later.is(ThreadEvent::Kind::Write))
      return reportAt(
          Threads, Pair.Witness, "different-values", *Later.At,
          formatv("{0} and {1} write different values to {2}", First, Second,
                  Place),
          {{Earlier.At->Key == Later.At->Key ? Location() : Earlier.At->Where,
            First + " writes it here"}},
          Pair.isAcrossBlocks() ? "give each block a place of its own, by an "
                                  "index that has blockIdx in it"
                                : "give each thread a place of its own, or let "
                                  "only one thread write it");
    bool IsRead = Earlier.is(ThreadEvent::Kind::Read);
    return reportAt(
        Threads, Pair.Witness, IsRead ? "in-place" : "read-early", *Later.At,
        formatv("{0} {1} {2}, which {3} {4} with nothing to order them", Second,
                verbOf(Later), Place, First, verbOf(Earlier)),
        {{Earlier.At->Where,
          formatv("{0} {1} it here", First, verbOf(Earlier))}},
        IsRead ? "write the result to a second buffer; no barrier orders two "
                 "blocks"
        : Pair.isAcrossBlocks() ? "do the second part in a launch of its own; "
                                  "__syncthreads orders only one block"
                                : "put __syncthreads() between the two; if "
                                  "other blocks use the place too, do the "
                                  "second part in a launch of its own");
  }
};

constexpr StringLiteral Patterns[] = {"lost-update", "different-values",
                                      "in-place", "read-early", "narrow-scope"};

} // namespace

extern const Rule GlobalRace = {
    "global-race", Level::Warning,
    "Two threads of a launch use the same global memory, and one writes it, "
    "with nothing to order them",
    Patterns, create<GlobalRaceCheck>};

} // namespace culint
