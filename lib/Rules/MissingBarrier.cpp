#include "Rules/ThreadCheck.h"

namespace culint {
namespace {

class MissingBarrierCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onStart(ThreadPoint &At) override {
    Since = {};
    Together = At.presences().All;
  }

  void onBarrier(ThreadPoint &At, Barrier Kind) override {
    if (Kind == Barrier::Warp)
      return Since.orderWarps(At);
    Since.clear();
    // Those that were not here may signal to these from code that comes later.
    Together = At.present()->IsUniform ? At.presences().All : At.present();
  }

  void onPassesSkipped(ThreadPoint &At) override {
    Since.exclude(At, At.present());
  }

  void onMemory(ThreadPoint &At, const MemoryAccess &Made) override {
    std::optional<SharedAccess> Access = Since.describe(At, Made);
    if (!Access)
      return;
    Access->Threads = At.presences().both(Access->Threads, Together);
    if (Access->Threads == At.presences().None)
      return;
    if (std::optional<Race> Pair = Since.findConflict(At, *Access)) {
      // One barrier before this access would order all that come before it.
      Since.clear();
      explain(At, *Pair);
    }
    Since.add(*Access);
  }

private:
  void explain(ThreadPoint &At, const Race &Pair) {
    const SharedAccess &Earlier = Pair.Earlier, &Later = Pair.Later;
    std::string First = describeThread(At, Pair.First),
                Second = describeThread(At, Pair.Second),
                Place = describePlace(At, Later.Address, Pair.Second);
    bool IsOneWarp = !At.isTrial() && At.terms().Count <= WarpSize;
    bool IsOnePlace = Later.writes() && !Later.Address.Known.Term &&
                      Later.Threads->Threads->count() > 1;
    std::string Help =
        IsOnePlace || Pair.IsOneAccess
            ? "let only one thread write it, or update it with an atomic "
              "function"
            : formatv("put a barrier between the two, where every thread "
                      "comes to it:\n{0}();",
                      IsOneWarp ? "__syncwarp" : "__syncthreads")
                  .str();
    if (Pair.IsOneAccess)
      return add(At, "overwritten", Later.At,
                 formatv("{0} and {1} write different values to shared {2}",
                         First, Second, Place),
                 {}, Help);
    add(At, Later.K == MemoryAccess::Kind::Read ? "read-early" : "overwritten",
        Later.At,
        formatv("{0} {1} shared {2}, which {3} {4} with no barrier between",
                Second, describe(Later.K), Place, First, describe(Earlier.K)),
        {{Earlier.At.Where,
          formatv("{0} {1} it here", First, describe(Earlier.K))}},
        Help);
  }

  SharedAccesses Since;
  /// The threads of which it is known that nothing but barriers orders them.
  const Presence *Together = nullptr;
};

constexpr StringLiteral Patterns[] = {"read-early", "overwritten"};

} // namespace

extern const Rule MissingBarrier = {
    "missing-barrier", Level::Warning,
    "Two threads use the same shared memory, and one writes it, with no "
    "barrier between",
    Patterns, create<MissingBarrierCheck>};

} // namespace culint
