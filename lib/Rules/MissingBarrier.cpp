#include "Rules/Pictures.h"
#include "Rules/Rule.h"
#include "Rules/ThreadCheck.h"
#include "Rules/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {
namespace {

class MissingBarrierCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onKernel(KernelAnalysis &Threads) override {
    for (const Race &Each : Threads.races())
      if (Each.later().Event->isShared() &&
          Each.K != Race::Kind::SkippedBarrier)
        if (Finding *F = Each.K == Race::Kind::ScratchReuse
                             ? reportReuse(Threads, Each)
                             : reportRace(Threads, Each)) {
          F->Picture = pictureRace(Threads.Kernel, Each);
          F->SuppressedBy = {barrierDiverges(Threads.Kernel)};
        }
    concludeAll(Threads, [](const ThreadEvent &Each) {
      return Each.isAccess() && Each.isShared();
    });
  }

private:
  static std::string adviseBarrier(bool IsWithinWarp) {
    return formatv("put a barrier between the two, where every thread comes to "
                   "it:\n{0}();",
                   IsWithinWarp ? "__syncwarp" : "__syncthreads");
  }

  Finding *reportReuse(const KernelAnalysis &Threads, const Race &Pair) {
    return reportAt(
        Threads, Pair.Witness, "overwritten", *Pair.later().Event->At,
        formatv("{0} uses the temporary storage {1} again, while {2} may still "
                "be using it",
                describeThread(Pair.Witness, Pair.later()),
                describePlace(Pair.later()),
                describeThread(Pair.Witness, Pair.earlier())),
        {{Pair.earlier().Event->At->Where, "the call before is here"}},
        adviseBarrier(/*IsWithinWarp=*/false));
  }

  Finding *reportRace(const KernelAnalysis &Threads, const Race &Pair) {
    const ThreadEvent &Earlier = *Pair.earlier().Event,
                      &Later = *Pair.later().Event;
    std::string First = describeThread(Pair.Witness, Pair.earlier()),
                Second = describeThread(Pair.Witness, Pair.later()),
                Place = describePlace(Pair.later());
    std::string Help = Pair.HasManyWriters ? "let only one thread write it, or "
                                             "update it with an atomic function"
                                           : adviseBarrier(Pair.IsWithinWarp);
    if (&Earlier == &Later)
      return reportAt(
          Threads, Pair.Witness, "overwritten", *Later.At,
          formatv("{0} and {1} write different values to shared {2}", First,
                  Second, Place),
          {}, Help);
    return reportAt(
        Threads, Pair.Witness,
        Later.is(ThreadEvent::Kind::Read) ? "read-early" : "overwritten",
        *Later.At,
        formatv("{0} {1} shared {2}, which {3} {4} with no barrier between",
                Second, verbOf(Later), Place, First, verbOf(Earlier)),
        {{Earlier.At->Where,
          formatv("{0} {1} it here", First, verbOf(Earlier))}},
        Help);
  }
};

constexpr StringLiteral Patterns[] = {"read-early", "overwritten"};

} // namespace

extern const Rule MissingBarrier = {
    "missing-barrier", Level::Warning,
    "Two threads use the same shared memory, and one writes it, with no "
    "barrier between",
    Patterns, create<MissingBarrierCheck>};

} // namespace culint
