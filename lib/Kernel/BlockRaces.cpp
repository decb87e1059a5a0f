// Races between the threads of one block. Each access is compared with those
// that no barrier has surely ordered since.

#include "Kernel/Races.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <optional>
#include <set>
#include <tuple>

namespace culint {

namespace {

using Kind = ThreadEvent::Kind;

/// The reads, and the writes, of one buffer that an access is compared with.
constexpr size_t MaxAccesses = 96;
/// The barriers that an access stays under, though they may be skipped.
constexpr size_t MaxBarriers = 6;
/// For two accesses: the pairs of threads that are looked at, and searched for.
constexpr unsigned MaxPairs = 96, MaxSearches = 3;

/// An access that is not known to be ordered with what comes next.
struct Pending : BlockAccess {
  /// How many of each kind of barrier had come before it.
  size_t Barriers = 0, WarpBarriers = 0;
};

/// A barrier that threads skip, or may.
struct Doubtful {
  Occurrence At;
  /// The latest condition by which they do.
  const Assumption *Fork = nullptr;
  const Iteration *In = nullptr;
  size_t Position = 0;
};

class BlockSearch {
public:
  BlockSearch(RaceSearch &Search, LaneEvaluator &Block)
      : Search(Search), Block(Block), Tables(Block.Tables),
        Together(Tables.All) {}

  void run() {
    Unrolled Events = unroll(Block, [&](const ThreadEvent &Each) {
      return Each.isAccess() ? isWanted(Each)
                             : Each.K <= Kind::Barrier || Each.is(Kind::Poll);
    });
    IsSample = !Events.IsWhole;
    for (const Occurrence &Each : Events.All)
      visit(Each);
    for (Race &Each : Tentative)
      Search.Found.push_back(std::move(Each));
    for (const ThreadEvent &Each : Block.Kernel.Events)
      if (isWanted(Each) && Events.IsCutShort)
        Search.doubt(Each, Each, {Reason::Budget});
  }

private:
  bool isWanted(const ThreadEvent &Access) const {
    return Search.Policy.isContended(Access) &&
           (Access.isShared() || !Block.Under.TriesInputs);
  }

  void visit(const Occurrence &At) {
    const ThreadEvent &Event = *At.Event;
    ++Position;
    if (Event.isAccess()) {
      onAccess({{At, &Block}, Barriers.size(), WarpBarriers});
    } else if (Event.is(Kind::Barrier) && Event.Scope == ThreadScope::Warp) {
      ++WarpBarriers;
      InStep = Block.reach(Event.Path, At.In).Possible;
    } else if (Event.isBlockBarrier() || Event.is(Kind::LoopEnd)) {
      onBarrier(At);
    } else {
      onUnknownOrder(At);
    }
  }

  void forget() {
    Reads.clear();
    Writes.clear();
  }

  /// Any accesses may be ordered here, but which is not known.
  void onUnknownOrder(const Occurrence &At) {
    const ThreadEvent &Event = *At.Event;
    if (Event.is(Kind::Collective) && Event.Buffer && Scratch && !At.IsPastEnd)
      checkScratch(*Scratch, At);
    Scratch = Event.is(Kind::Collective) ? std::optional(At) : std::nullopt;
    Cause Why{Event.is(Kind::LoopBegin) ? Reason::Loop
              : Event.is(Kind::Poll)    ? Reason::OtherThread
                                        : Reason::UnseenCode,
              {},
              Event.At ? Event.At->Where : Location()};
    for (const auto &Each : llvm::concat<Lists::value_type>(Reads, Writes))
      for (const Pending &Old : Event.is(Kind::LoopBegin)
                                    ? ArrayRef<Pending>()
                                    : ArrayRef(Each.second))
        Search.doubt(Old.event(), Old.event(), Why);
    forget();
    Tentative.clear();
    if (Event.is(Kind::LoopBegin))
      return;
    // Those that were not here may signal to these from code that comes later.
    const LaneTruth &Here = Block.reach(Event.Path, At.In);
    bool IsKnown =
        !Event.is(Kind::Poll) &&
        worstOf(Search.Guards.undecided(Block, At, firstOf(Here.Possible))) ==
            GuardKind::Uniform;
    Together = IsKnown ? Together & Here.Possible : LaneMask();
    Apart = Why;
  }

  void checkScratch(const Occurrence &First, const Occurrence &Second) {
    if (First.Event->Buffer != Second.Event->Buffer ||
        !isFirstInSection(*Second.Event, 0) || Tables.Count <= WarpSize)
      return;
    LaneValue X = Block.valueOf(First.Event->Offset, First.In),
              Y = Block.valueOf(Second.Event->Offset, Second.In);
    if (!X.isComparable() || !Y.isComparable() || X.Is.Base != Y.Is.Base ||
        X.Is.Table || Y.Is.Table)
      return;
    ThreadQuery Query(Block.Solver, Block.Kernel, Block.Under);
    for (auto [At, Thread] : {std::pair(First, 0U), {Second, WarpSize}}) {
      GuardList Open = Search.Guards.undecided(Block, At, Thread);
      if (worstOf(Open) > GuardKind::Limit ||
          !Block.reach(At.Event->Path, At.In).Possible[Thread])
        return;
      Query.require(Query.thread(Block, Thread), Open);
      Query.include(Query.thread(Block, Thread), At);
    }
    if (std::optional<LaunchWitness> Found = Query.solve()) {
      Search.Found.push_back({Race::Kind::ScratchReuse, std::move(*Found)});
      Reported.insert(sectionOf(*Second.Event, 0));
    }
  }

  /// Whether a run may well skip a barrier by \p Own. A test of the kernel's
  /// arguments may say whether the barrier is needed, and a loop is taken to
  /// run.
  bool maySkipBy(const Occurrence &Barrier, const Assumption &Own,
                 const Term *Holds) const {
    if (Own.Introduces && !Barrier.IsPastEnd)
      return false;
    return Barrier.IsPastEnd ||
           (Own.MayGuard && !Holds->varies(ByData | Polled) &&
            (Holds->varies(ByThread) ||
             (Holds->hasOpaque() && Holds->Newest > Block.Kernel.FirstId)));
  }

  /// Null if all that have come this far are taken to wait at \p Barrier.
  const Assumption *forkOf(const Occurrence &Barrier) {
    for (const Assumption *Each : Block.Kernel.guardsOf(Barrier.Event->Path)) {
      if (Block.reach(Each, Barrier.In).Sure == Tables.All)
        break;
      const Term *Holds = LaneEvaluator::conditionOf(*Each);
      if (!Holds)
        continue;
      LaneTruth Own = Block.truthOf(Holds, Barrier.In);
      if (Own.Possible != Tables.All ||
          (Own.Sure != Tables.All && maySkipBy(Barrier, *Each, Holds)))
        return Each;
    }
    return nullptr;
  }

  void onBarrier(const Occurrence &At) {
    const LaneMask &Here = Block.reach(At.Event->Path, At.In).Possible;
    if (Here.none())
      return;
    if (!At.Event->is(Kind::LoopEnd)) {
      Scratch.reset();
      Together |= Here;
      // It goes on to another barrier, or that one answers the first.
      llvm::erase_if(Tentative, [&](const Race &Each) {
        return Here[rankOf(Each.later())];
      });
    }
    const Assumption *Fork = forkOf(At);
    if (!Fork) {
      Barriers.clear();
      return forget();
    }
    Doubtful New{At, Fork, iterationFor(At.In, Fork->LastId), Position};
    // Who has made an access past the fork comes to the barrier too.
    auto IsOrdered = [&](const Pending &Old) {
      return Old.Barriers + MaxBarriers <= Barriers.size() ||
             (!Fork->Holds->varies(ByThread) &&
              commonPrefix(Old.event().Path, Fork) == Fork &&
              iterationFor(Old.At.In, Fork->LastId) == New.In);
    };
    for (auto &Each : llvm::concat<Lists::value_type>(Reads, Writes))
      llvm::erase_if(Each.second, IsOrdered);
    Barriers.push_back(New);
  }

  ThreadId rankOf(const ThreadWitness &Who) const {
    return static_cast<ThreadId>(
        Who.Index[0] +
        Tables.Shape[0] * (Who.Index[1] + Tables.Shape[1] * Who.Index[2]));
  }

  /// One missing barrier is one cause, however many accesses it would order.
  using Section = std::tuple<uint64_t, const void *, unsigned>;
  Section sectionOf(const ThreadEvent &Later, unsigned Sort) const {
    const ThreadEvent *At = &Later;
    while (At != Block.Kernel.Events.data() && !At->isBlockBarrier())
      --At;
    return {Later.isShared() && At->isBlockBarrier() ? At->At->Key : 0,
            ConflictPolicy::memoryOf(Later), Later.isShared() ? Sort : 0};
  }
  bool isFirstInSection(const ThreadEvent &Later, unsigned Sort) const {
    return Reported.empty() || !Reported.contains(sectionOf(Later, Sort));
  }
  static unsigned sortOf(const ThreadEvent &Earlier, const ThreadEvent &Later) {
    return Earlier.is(Kind::Atomic) ? 1 : Later.is(Kind::Atomic) ? 2 : 0;
  }

  void onAccess(const Pending &New) {
    const ThreadEvent &Event = New.event();
    if ((New.threads() & ~Together).any())
      Search.doubt(Event, Event, Apart);
    if ((New.threads() & Together).none())
      return;
    const void *Memory = ConflictPolicy::memoryOf(Event);
    auto Meets = [&](const Pending &Old) { return compare(Old, New); };
    if ((!Event.is(Kind::Read) &&
         llvm::any_of(llvm::reverse(Reads[Memory]), Meets)) ||
        llvm::any_of(llvm::reverse(Writes[Memory]), Meets) ||
        (Event.is(Kind::Write) && compare(New, New))) {
      // One barrier before this access would order all that come before it.
      if (Event.isShared())
        forget();
    }
    std::vector<Pending> &Alike =
        (Event.is(Kind::Read) ? Reads : Writes)[Memory];
    // The first are kept, as are the latest.
    if (Alike.size() == MaxAccesses) {
      auto Begin = Alike.begin() + MaxAccesses / 4,
           End = Alike.end() - MaxAccesses / 4;
      for (const Pending &Each : llvm::make_range(Begin, End))
        Search.doubt(Each.event(), Each.event(), {Reason::Budget});
      Alike.erase(Begin, End);
    }
    Alike.push_back(New);
    SitesSeen.try_emplace(Event.At->Key, Position);
  }

  /// Returns whether it has found a race.
  bool compare(const Pending &Earlier, const Pending &Later) {
    const ThreadEvent &A = Earlier.event(), &B = Later.event();
    if (!Search.Policy.mayConflict(A, B) ||
        !Search.mayMeet(Earlier, Later, IsSample))
      return false;
    if (!isFirstInSection(B, sortOf(A, B))) {
      Search.doubt(A, B, {Reason::Undecided});
      return false;
    }
    bool HasWarpBarrier = Earlier.WarpBarriers != Later.WarpBarriers;
    // A block whose size is not known may be one warp.
    if (HasWarpBarrier && Block.Under.TriesBlock && mayBeOneWarp(B.Path) &&
        !tellsWarpsApart(Earlier) && !tellsWarpsApart(Later)) {
      Search.doubt(A, B, Block.Kernel.noContext());
      return false;
    }
    bool AreWarpsOrdered =
        HasWarpBarrier ||
        (Earlier.At.In == Later.At.In && Later.address().Is.Table &&
         !Search.Policy.areOneUpdate(A, B) && areOneStatement(A, B));
    std::optional<Race> Found;
    bool CrossesWarps = false;
    unsigned Pairs = 0, Searches = 0;
    Tables.forEachOverlap(
        Earlier.span(), Earlier.threads(), Later.span(),
        Later.threads() & Together, [&](ThreadId First, ThreadId Second) {
          bool IsOneWarp = First / WarpSize == Second / WarpSize;
          CrossesWarps |= !IsOneWarp;
          if (Found || First == Second ||
              (IsOneWarp &&
               (AreWarpsOrdered ||
                (WarpBarriers != 0 && InStep[First] != InStep[Second]))))
            return Found && CrossesWarps;
          Found = tryPair({Earlier, First}, {Later, Second}, Earlier.Barriers,
                          Searches);
          return !Found && (++Pairs == MaxPairs || Searches == MaxSearches);
        });
    if (!Found) {
      if (Pairs != 0 || IsSample)
        Search.doubt(A, B, {Reason::Undecided});
      return false;
    }
    Found->IsWithinWarp = !CrossesWarps && !Block.Under.TriesBlock;
    if (Found->K == Race::Kind::SkippedBarrier) {
      if (Tentative.empty())
        Tentative.push_back(std::move(*Found));
      return false;
    }
    Reported.insert(sectionOf(B, sortOf(A, B)));
    Search.Found.push_back(std::move(*Found));
    return true;
  }

  /// Code that singles out the first warp, or has a slot for each, expects more
  /// than one.
  bool tellsWarpsApart(const BlockAccess &Access) const {
    Lanes At = Access.address().Is;
    return Access.threads() == Tables.where([](ThreadId Thread) {
      return Thread < WarpSize;
    }) || (Tables.Count > WarpSize && At.in(0) == At.in(WarpSize - 1) &&
           At.in(0) == At.in(1) && At.in(0) != At.in(WarpSize));
  }

  bool mayBeOneWarp(PathCondition Path) const {
    Wide Min = 1;
    for (const Term *Size : ArrayRef(Block.Kernel.Run->Coordinates).slice(6, 3))
      Min *= std::clamp<Wide>(Block.Solver.boundsOf(Path, Size).Min, 1,
                              MaxThreadsInBlock);
    return Min <= WarpSize;
  }

  /// Whether only threads that pass \p Own, on their way to \p Barrier, go
  /// round a loop to \p Later.
  static bool leadsRound(const Assumption &Own, const Occurrence &Barrier,
                         const Occurrence &Later) {
    for (const Iteration *In = Barrier.In; In; In = In->Outer) {
      const Iteration *Next = iterationFor(Later.In, In->Counter->Id);
      if (!Next || Next->Counter != In->Counter || Next->Number <= In->Number)
        continue;
      const ThreadEvent *End = Barrier.Event;
      while (!End->is(Kind::LoopEnd) || End->Counter != In->Counter)
        ++End;
      if (commonPrefix(End->Path, &Own) == &Own)
        return true;
    }
    return false;
  }

  /// Whether each thread that comes to \p At has passed \p Own.
  static bool passes(const Occurrence &At, const Guard &Own) {
    return commonPrefix(At.Event->Path, Own.From) == Own.From &&
           iterationFor(At.In, Own.Holds->Newest) == Own.In;
  }

  /// Requires that \p Later's thread skips barrier \p Index. Returns false if
  /// it is taken not to.
  bool skips(ThreadQuery &Query, size_t Index, const ThreadAccess &Earlier,
             const ThreadAccess &Later, ArrayRef<Guard> Passed, Race &Found) {
    const Occurrence &At = Barriers[Index].At;
    const LaneMask &Here = Block.reach(At.Event->Path, At.In).Possible;
    auto Parts = [&] {
      Found.K = Race::Kind::SkippedBarrier;
      Found.Between = At.Event;
      ThreadId Waits = Here[Later.Thread] ? Earlier.Thread : firstOf(Here);
      for (size_t Axis = 0; Axis != 3; ++Axis)
        Found.Waits.Index[Axis] = Tables.index(Axis).in(Waits);
      return !At.Event->is(Kind::LoopEnd) && !At.IsPastEnd;
    };
    if (!Here[Later.Thread])
      return Parts();
    // What a loop leaves to its next iteration, where data has cut one short.
    auto Seen = SitesSeen.find(Later.event().At->Key);
    bool IsRepeated =
        Seen != SitesSeen.end() && Seen->second < Barriers[Index].Position;
    SmallVector<const Term *> Ways;
    for (const Guard &Each : Search.Guards.undecided(Block, At, Later.Thread)) {
      if (!maySkipBy(At, *Each.From, Each.Holds) || Each.K > GuardKind::Limit ||
          leadsRound(*Each.From, At, Later.At) || passes(Later.At, Each) ||
          llvm::any_of(Passed, [&](const Guard &Other) {
            return Other.isSame(Each) && Each.K == GuardKind::Uniform;
          }))
        continue;
      if (Each.K == GuardKind::Limit && Here[Earlier.Thread] && Parts())
        Query.require(Query.thread(Block, Earlier.Thread), Each);
      else if (Each.K == GuardKind::Limit || (!IsRepeated && !At.IsPastEnd))
        continue;
      Ways.push_back(
          Query.seenBy(Query.thread(Block, Later.Thread), Each.Holds, Each.In));
    }
    Query.require(Block.Solver.Terms.negate(Block.Solver.Terms.all(Ways)));
    return !Ways.empty();
  }

  std::optional<Race> tryPair(const ThreadAccess &Earlier,
                              const ThreadAccess &Later, size_t FirstBarrier,
                              unsigned &Searches) {
    const ConflictPolicy &Policy = Search.Policy;
    if (!Policy.isHarmful(Earlier, Later))
      return std::nullopt;
    GuardList OfEarlier =
                  Search.Guards.undecided(Block, Earlier.At, Earlier.Thread),
              OfLater = Search.Guards.undecided(Block, Later.At, Later.Thread),
              Passed = OfEarlier;
    llvm::append_range(Passed, OfLater);
    ThreadQuery Query(Block.Solver, Block.Kernel, Block.Under);
    Race Found{.IsUpdate = Policy.areOneUpdate(Earlier.event(), Later.event())};
    bool MayHappen = Policy.mayBothHappen(Earlier, OfEarlier, Later, OfLater);
    for (size_t Index = FirstBarrier; MayHappen && Index < Barriers.size();
         ++Index)
      MayHappen = skips(Query, Index, Earlier, Later, Passed, Found);
    if (!MayHappen)
      return std::nullopt;
    // One has passed a barrier that the other has yet to come to.
    if (FirstBarrier != 0 && FirstBarrier == Barriers.size()) {
      const Occurrence &Last = Barriers.back().At;
      if (const LaneMask &Here =
              Block.reach(Last.Event->Path, Last.In).Possible;
          Here[Earlier.Thread] != Here[Later.Thread])
        return std::nullopt;
    }
    for (auto [Each, Open] :
         {std::pair(&Earlier, &OfEarlier), {&Later, &OfLater}}) {
      Query.require(Query.thread(Block, Each->Thread), *Open);
      Query.include(Query.thread(Block, Each->Thread), Each->At);
    }
    ++Searches;
    std::optional<LaunchWitness> Witness = Query.solve();
    if (!Witness)
      return std::nullopt;
    Found.Witness = std::move(*Witness);
    Found.HasManyWriters = Found.IsUpdate || Earlier.At.Event == Later.At.Event;
    return Found;
  }

  using Lists = llvm::MapVector<const void *, std::vector<Pending>>;

  RaceSearch &Search;
  LaneEvaluator &Block;
  LaneTables &Tables;
  bool IsSample = false;
  /// By their memory.
  Lists Reads, Writes;
  /// Since the last that all threads were taken to wait at.
  std::vector<Doubtful> Barriers;
  size_t WarpBarriers = 0;
  /// Those that took part when warps last ran together.
  LaneMask InStep;
  /// The threads of which it is known that only barriers order them, and why
  /// that is not known of the others.
  LaneMask Together;
  Cause Apart;
  /// The last collective call, if no barrier has come since.
  std::optional<Occurrence> Scratch;
  /// By site: how many occurrences had come when it was first met.
  DenseMap<uint64_t, size_t> SitesSeen;
  size_t Position = 0;
  std::set<Section> Reported;
  /// Races of threads that have skipped a barrier, unless they come to another.
  std::vector<Race> Tentative;
};

} // namespace

void findRacesInBlock(RaceSearch &Search, LaneEvaluator &Block) {
  BlockSearch(Search, Block).run();
}

} // namespace culint
