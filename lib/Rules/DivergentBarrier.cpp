#include "Rules/ThreadCheck.h"

namespace culint {
namespace {

/// Of the barriers that are remembered as perhaps skipped.
constexpr size_t MostSkipped = 16;

/// A barrier that not all threads need have come to.
struct Skipped {
  Site At;
  Location Fork;
  const Presence *Arrived;
  /// The others, in the cases in which some arrive.
  const Presence *Others;
  /// What it is there to order.
  SharedAccesses Before;
  /// How many barriers the same threads have come to, this among them.
  unsigned Count = 1;
};

class DivergentBarrierCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onStart(ThreadPoint &) override {
    Since = {};
    Pending.clear();
    HasRoles = HasSkippedPasses = false;
  }

  void onBarrier(ThreadPoint &At, Barrier Kind) override {
    if (Kind != Barrier::Block)
      for (Skipped &Each : Pending)
        Kind == Barrier::Warp ? Each.Before.orderWarps(At)
                              : Each.Before.clear();
    if (Kind == Barrier::Warp)
      return Since.orderWarps(At);
    if (Kind == Barrier::Unknown)
      return Since.clear();
    for (Skipped &Each : Pending)
      Each.Before.clear();
    if (!HasRoles && !isAnswer(At, Kind))
      arrive(At);
    Since.clear();
  }

  void onPassesSkipped(ThreadPoint &At) override {
    Since.exclude(At, At.present());
    HasSkippedPasses |= !Pending.empty();
  }

  void onMemory(ThreadPoint &At, const MemoryAccess &Made) override {
    std::optional<SharedAccess> Access = Since.describe(At, Made);
    if (!Access)
      return;
    llvm::erase_if(Pending,
                   [&](Skipped &Each) { return isUsed(At, Each, *Access); });
    Since.add(*Access);
  }

private:
  /// One of \p A and one of \p B that can be there at once. Limits part the
  /// first threads from the last, so few need be tried.
  static std::optional<std::pair<ThreadId, ThreadId>>
  findPair(ThreadPoint &At, const Presence *A, const Presence *B) {
    // A block of any likely size has two warps.
    unsigned Count =
        std::min(At.terms().Count, At.isTrial() ? 2 * WarpSize : UINT_MAX);
    auto Sample = [&](const Presence *In) {
      SmallVector<ThreadId, 3> Threads;
      for (ThreadId Thread = 0; Thread != Count; ++Thread)
        if ((*In->Threads)[Thread]) {
          Threads.truncate(std::min<size_t>(Threads.size(), 2));
          Threads.push_back(Thread);
        }
      return Threads;
    };
    for (ThreadId First : Sample(A))
      for (ThreadId Second : Sample(B))
        if (canHold(
                {{First, A, Trust::Anything}, {Second, B, Trust::Anything}}))
          return {{First, Second}};
    return std::nullopt;
  }

  static bool isWholeWarps(ThreadPoint &At, const Presence *Threads) {
    for (ThreadId Thread = 0; Thread != At.terms().Count; ++Thread)
      if ((*Threads->Threads)[Thread] !=
          (*Threads->Threads)[Thread - Thread % WarpSize])
        return false;
    return true;
  }

  /// Warps with different roles may wait for each other at barriers of their
  /// own. Returns whether this is the counterpart of an earlier one.
  bool isAnswer(ThreadPoint &At, Barrier Kind) {
    Presences &Sets = At.presences();
    const Presence *Here = At.present();
    auto Asked = llvm::find_if(Pending, [&](const Skipped &Each) {
      return (*Here->Threads & *Each.Arrived->Threads).none() &&
             Sets.both(Here, Each.Others) != Sets.None &&
             (Kind == Barrier::Counted ||
              (isWholeWarps(At, Here) && isWholeWarps(At, Each.Arrived)));
    });
    if (Asked == Pending.end())
      return false;
    HasRoles = HasSkippedPasses || Asked->Others != Here;
    if (--Asked->Count == 0)
      Pending.erase(Asked);
    return true;
  }

  void arrive(ThreadPoint &At) {
    Presences &Sets = At.presences();
    const Presence *Here = At.present();
    llvm::erase_if(Pending, [&](Skipped &Each) { return isMet(At, Each); });
    auto Same = llvm::find_if(
        Pending, [&](const Skipped &Each) { return Each.Arrived == Here; });
    const Presence *Others = Sets.without(Sets.whenAnyIn(Here), Here);
    if (Same != Pending.end())
      ++Same->Count;
    else if (Others != Sets.None && Pending.size() < MostSkipped &&
             findPair(At, Here, Others))
      Pending.push_back({At.here(), At.lastFork(), Here, Others, Since});
  }

  /// Whether threads that skipped \p Earlier come to the barrier here.
  bool isMet(ThreadPoint &At, const Skipped &Earlier) {
    Presences &Sets = At.presences();
    const Presence *Late = Sets.both(At.present(), Earlier.Others);
    if (Late == Sets.None)
      return false;
    if (auto Pair = findPair(At, Earlier.Arrived, Late)) {
      std::string Second = describeThread(At, Pair->second);
      explain(At, "next-barrier", Earlier, Pair->first, Second,
              "another barrier",
              {At.here().Where, Second + " waits here instead"});
      return true;
    }
    return Sets.without(Earlier.Others, Late) == Sets.None;
  }

  /// Whether threads that skipped \p Earlier come to what it guards.
  bool isUsed(ThreadPoint &At, Skipped &Earlier, SharedAccess Access) {
    if (Earlier.Before.empty() || HasRoles)
      return false;
    Presences &Sets = At.presences();
    Access.Threads = Sets.both(Access.Threads, Earlier.Others);
    std::optional<Race> Pair = Access.Threads == Sets.None
                                   ? std::nullopt
                                   : Earlier.Before.findConflict(At, Access);
    if (!Pair || Pair->IsOneAccess)
      return false;
    auto Parted = findPair(
        At, Earlier.Arrived,
        Sets.both(Access.Threads, Sets.of(ThreadMask().set(Pair->Second))));
    if (!Parted) {
      Earlier.Before.clear();
      return false;
    }
    std::string Second = describeThread(At, Pair->Second);
    explain(
        At, "guarded-data", Earlier, Parted->first, Second,
        "the shared memory that it guards",
        {Access.At.Where,
         formatv("{0} {1} {2} here, which {3} {4} before the barrier", Second,
                 describe(Access.K),
                 describePlace(At, Access.Address, Pair->Second),
                 describeThread(At, Pair->First), describe(Pair->Earlier.K))});
    return true;
  }

  void explain(ThreadPoint &At, StringRef Pattern, const Skipped &Earlier,
               ThreadId Waits, StringRef Skips, StringRef GoesTo, Note Then) {
    add(At, Pattern, Earlier.At,
        formatv("{0} waits at a barrier that {1} {2} on its way to {3}",
                describeThread(At, Waits), Skips,
                Earlier.Arrived->If ? "may skip" : "skips", GoesTo),
        {{Earlier.Fork, "this condition depends on the thread"},
         std::move(Then)},
        "move the barrier to where every thread comes to it, and keep only "
        "the work under the condition");
  }

  SharedAccesses Since;
  std::vector<Skipped> Pending;
  /// Warps wait for each other in a way that cannot be counted.
  bool HasRoles = false;
  bool HasSkippedPasses = false;
};

constexpr StringLiteral Patterns[] = {"next-barrier", "guarded-data"};

} // namespace

extern const Rule DivergentBarrier = {
    "divergent-barrier", Level::Warning,
    "Some threads of a block skip a barrier, and go on to another or to the "
    "data that it guards",
    Patterns, create<DivergentBarrierCheck>};

} // namespace culint
