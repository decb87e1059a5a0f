// Races between two blocks, which no barrier of a block orders. Only the
// barrier of a grid does, or a signal through memory.

#include "Kernel/Races.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <optional>

namespace culint {

namespace {

using Kind = ThreadEvent::Kind;

/// The reads, and the writes, of one buffer that are compared.
constexpr size_t MaxAccesses = 64;
/// For two accesses: the pairs of threads that are looked at, and searched for.
constexpr unsigned MaxPairs = 32, MaxSearches = 2;

bool isSignal(const ThreadEvent &Event) {
  return !Event.isShared() && (Event.is(Kind::Atomic) ||
                               (Event.is(Kind::Write) && Event.IsVolatile));
}

class GridSearch {
public:
  GridSearch(RaceSearch &Search, LaneEvaluator &First, LaneEvaluator &Second)
      : Search(Search), First(First), Second(Second),
        Events(First.Kernel.Events) {
    // What a loop's later iterations do comes after all of its first.
    SmallVector<const ThreadEvent *> Loops;
    for (const ThreadEvent &Each : Events) {
      if (Each.is(Kind::LoopBegin))
        Loops.push_back(&Each);
      else if (Each.is(Kind::LoopEnd))
        Loops.pop_back();
      if (Each.is(Kind::Poll) ||
          (Each.is(Kind::Barrier) && (Each.Scope == ThreadScope::Grid ||
                                      Each.Scope == ThreadScope::Unknown))) {
        MayBeOrdered = Loops.empty() ? &Each : Loops.front();
        break;
      }
    }
  }

  void run() {
    Lists Mine = accessesOf(First), Theirs = accessesOf(Second);
    for (const auto &[Memory, Own] : Mine)
      for (const BlockAccess &A : Own)
        if (llvm::any_of(Theirs[Memory], [&](const BlockAccess &B) {
              return A.At.Event <= B.At.Event ? compare(A, B) : compare(B, A);
            }))
          break;
  }

private:
  using Lists = llvm::MapVector<const void *, std::vector<BlockAccess>>;

  Lists accessesOf(LaneEvaluator &Block) {
    Lists All;
    DenseMap<std::pair<const void *, unsigned>, size_t> Counts;
    Unrolled Own = unroll(Block, [&](const ThreadEvent &Each) {
      return Search.Policy.isContended(Each) && !Each.isShared();
    });
    for (const Occurrence &Each : Own.All)
      if (const void *Memory = Each.Event->Buffer;
          ++Counts[{Memory, Each.Event->is(Kind::Read)}] <= MaxAccesses)
        All[Memory].push_back({Each, &Block});
      else
        Search.doubt(*Each.Event, *Each.Event, {Reason::Budget});
    return All;
  }

  /// Whether a signal lies between a write and another access, as when the last
  /// block to take a ticket adds up what the others have left. If the fence
  /// before it is only for the block, \p Narrow gets that.
  static bool isPublished(const ThreadEvent &Earlier, const ThreadEvent &Later,
                          const ThreadEvent *&Narrow) {
    const ThreadEvent *Fence = nullptr;
    for (const ThreadEvent *Each = &Earlier + 1;
         Earlier.is(Kind::Write) && Each < &Later; ++Each) {
      if (Each->is(Kind::Fence) && (!Fence || Each->Scope > Fence->Scope))
        Fence = Each;
      if (isSignal(*Each) && Each->Buffer != Earlier.Buffer) {
        Narrow = Fence && Fence->Scope == ThreadScope::Block ? Fence : nullptr;
        return true;
      }
    }
    return false;
  }

  /// Returns whether it has found a race.
  bool compare(const BlockAccess &Earlier, const BlockAccess &Later) {
    const ThreadEvent &A = Earlier.event(), &B = Later.event();
    bool IsNarrow = A.is(Kind::Atomic) && B.is(Kind::Atomic) &&
                    std::min(A.Scope, B.Scope) == ThreadScope::Block;
    if ((!IsNarrow && !Search.Policy.mayConflict(A, B)) ||
        !Search.mayMeet(Earlier, Later, /*IsSample=*/true))
      return false;
    Search.doubt(A, B, {Reason::Undecided});
    Race Found{.IsUpdate = Search.Policy.areOneUpdate(A, B)};
    bool IsPublished = isPublished(A, B, Found.Between);
    if (!Found.Between && MayBeOrdered && &B > MayBeOrdered)
      return false;
    Found.K = IsNarrow || Found.Between ? Race::Kind::NarrowScope
                                        : Race::Kind::Unordered;
    Found.HasManyWriters = Found.IsUpdate || &A == &B;
    bool IsFound = false;
    unsigned Pairs = 0, Searches = 0;
    First.Tables.forEachOverlap(
        Earlier.span(), Earlier.threads(), Later.span(), Later.threads(),
        [&](ThreadId X, ThreadId Y) {
          IsFound =
              tryPair({Earlier, X}, {Later, Y}, IsPublished, Found, Searches);
          return IsFound || ++Pairs == MaxPairs || Searches == MaxSearches;
        });
    if (IsFound)
      Search.Found.push_back(std::move(Found));
    return IsFound;
  }

  bool tryPair(const ThreadAccess &Earlier, const ThreadAccess &Later,
               bool IsPublished, Race &Found, unsigned &Searches) {
    if (!Search.Policy.isHarmful(Earlier, Later))
      return false;
    ++Searches;
    GuardList OfEarlier = Search.Guards.undecided(*Earlier.Block, Earlier.At,
                                                  Earlier.Thread),
              OfLater =
                  Search.Guards.undecided(*Later.Block, Later.At, Later.Thread);
    // After a signal, the later one is under the test of it. That is all the
    // more a fault if the fence is too narrow.
    if (Found.Between ? worstOf(OfEarlier) > GuardKind::Limit ||
                            !Later.event().is(Kind::Read)
        : Found.K == Race::Kind::NarrowScope
            ? std::max(worstOf(OfEarlier), worstOf(OfLater)) >= GuardKind::Pick
            : !Search.Policy.mayBothHappen(Earlier, OfEarlier, Later,
                                           OfLater) ||
                  (IsPublished && worstOf(OfLater) > GuardKind::Limit))
      return false;
    ThreadQuery Query(First.Solver, First.Kernel, First.Under);
    for (auto [Each, Open] :
         {std::pair(&Earlier, &OfEarlier), {&Later, &OfLater}}) {
      Query.require(Query.thread(*Each->Block, Each->Thread), *Open);
      Query.include(Query.thread(*Each->Block, Each->Thread), Each->At);
    }
    std::optional<LaunchWitness> Witness = Query.solve();
    if (Witness)
      Found.Witness = std::move(*Witness);
    return Witness.has_value();
  }

  RaceSearch &Search;
  LaneEvaluator &First, &Second;
  ArrayRef<ThreadEvent> Events;
  /// From this event on, the blocks may have waited for each other.
  const ThreadEvent *MayBeOrdered = nullptr;
};

} // namespace

void findRacesBetweenBlocks(RaceSearch &Search, LaneEvaluator &First,
                            LaneEvaluator &Second) {
  GridSearch(Search, First, Second).run();
}

} // namespace culint
