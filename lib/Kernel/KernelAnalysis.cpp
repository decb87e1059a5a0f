#include "Kernel/KernelAnalysis.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <functional>
#include <iterator>

namespace culint {

using Kind = ThreadEvent::Kind;

KernelAnalysis::Fit KernelAnalysis::fitOf(LaneEvaluator &Block) {
  Unrolled Events = unroll(Block, [](const ThreadEvent &Each) {
    return Each.isShared() && Each.isAccess();
  });
  const Term *Dynamic = Kernel.Run->SharedBytes.term();
  Fit Result = Block.Tables.Count == Kernel.Run->Kernel.S->MaxThreads &&
                       !Block.Under.TriesInputs
                   ? Fit::Exact
                   : Fit::Loose;
  for (const Occurrence &Each : Events.All) {
    const ThreadEvent &Access = *Each.Event;
    LaneValue Offset = Block.valueOf(Access.Offset, Each.In),
              Extent = Access.Buffer->DeclaredBytes != 0
                           ? LaneValue{LaneValue::Kind::Known,
                                       {Access.Buffer->DeclaredBytes}}
                       : Dynamic ? Block.valueOf(Dynamic, nullptr)
                                 : LaneValue();
    if (!Offset.isKnown() || !Offset.Is.Table || !Extent.isKnown() ||
        Extent.Is.Base == 0)
      continue;
    Wide Last = Extent.Is.Base - Access.Bytes;
    LaneMask Past = Block.reach(Access.Path, Each.In).Possible &
                    ~Block.Tables.within(Offset.Is, {0, Last});
    for (ThreadId Thread = 0; Past.any() && Thread != Block.Tables.Count;
         ++Thread)
      if (Past[Thread] &&
          worstOf(Guards.undecided(Block, Each, Thread)) == GuardKind::Uniform)
        return Fit::No;
      else if (Past[Thread])
        break;
    if (Offset.Is.range().Max == Last && Access.Buffer->DeclaredBytes != 0 &&
        !Block.Under.TriesInputs)
      Result = Fit::Exact;
  }
  // The kernel asserts another size.
  bool IsRefused = llvm::none_of(Kernel.Events, [&](const ThreadEvent &Each) {
    return Each.At && Block.reach(Each.Path, nullptr).Possible.any();
  });
  return IsRefused ? Fit::No : Result;
}

ArrayRef<LaneEvaluator *> KernelAnalysis::findBlocks() {
  if (Blocks)
    return *Blocks;
  Blocks.emplace();
  llvm::append_range(Scenarios, findScenarios(Solver, Kernel));
  bool WantsSecond = false;
  for (const Scenario &Each : Scenarios) {
    bool IsFirst =
        Blocks->empty() || Blocks->back()->Under.Family != Each.Family;
    if (!IsFirst && !WantsSecond)
      continue;
    LaneEvaluator &Block =
        Evaluators.emplace_back(Solver, Kernel, Each, Tables.of(Each.Shape));
    Fit Suits = Each.isTrial() ? fitOf(Block) : Fit::Exact;
    if (Suits == Fit::No)
      continue;
    if (IsFirst)
      Blocks->push_back(&Block);
    else
      SecondTrials[Blocks->back()] = &Block;
    WantsSecond = IsFirst && Suits == Fit::Loose;
  }
  return *Blocks;
}

LaneEvaluator &KernelAnalysis::blockAt(const LaneEvaluator &Like,
                                       BlockIndex Index, bool IsAcrossBlocks) {
  return Evaluators.emplace_back(Solver, Kernel, Like.Under, Like.Tables, Index,
                                 IsAcrossBlocks);
}

LaneEvaluator &KernelAnalysis::blockUnder(const LaneEvaluator &Like,
                                          PathCondition Path) {
  Scenario &Own = Scenarios.emplace_back(Like.Under);
  Own.Path = Path;
  return Evaluators.emplace_back(Solver, Kernel, Own, Like.Tables);
}

SmallVector<BlockIndex, 3>
KernelAnalysis::neighboursOf(LaneEvaluator &First) const {
  SmallVector<BlockIndex, 3> All;
  for (size_t Axis = 0; Axis != 3; ++Axis) {
    const Term *Size =
        Solver.Terms.withoutWraps(Kernel.Run->Coordinates[Axis + 9]);
    LaneValue Count = First.valueOf(Size, nullptr);
    // A kernel that does not ask for its block may be meant for just one.
    bool IsComputed = !Size->hasOpaque() && !Size->is(Term::Kind::Variable) &&
                      !Size->is(Term::Kind::Select);
    if (Count.isKnown() ? Count.Is.Base > 1
                        : IsComputed || Kernel.uses(Axis + 3))
      All.emplace_back()[Axis] = 1;
    if (Count.isKnown() && Count.Is.Base > 2)
      All.emplace_back()[Axis] = Count.Is.Base - 1;
  }
  return All;
}

static const Term *inFirstBlock(KernelAnalysis &Threads, const Term *T) {
  TermPool &Terms = Threads.Solver.Terms;
  for (const Term *Axis : ArrayRef(Threads.Kernel.Run->Coordinates).slice(3, 3))
    T = Axis->isConstant() ? T : Terms.substitute(T, Axis, Terms.Zero);
  return T;
}

/// Looks for races in the code that \p First does not run, as after
/// `if (blockIdx.x == 0) return;`.
static void findRacesInLaterBlocks(KernelAnalysis &Threads, RaceSearch &Search,
                                   LaneEvaluator &First) {
  auto Reaches = [](LaneEvaluator &Block, const ThreadEvent *Access) {
    return Block.reach(Access->Path, nullptr).Possible.any();
  };
  // The lanes' tables do not show that `0 * work / gridDim.x` is zero.
  DenseMap<const Assumption *, bool> Fails;
  auto FailsInFirst = [&](const Assumption *Guard) {
    auto [Known, IsNew] = Fails.try_emplace(Guard);
    if (IsNew && Guard->Holds->Varies == ByBlock)
      Known->second =
          Threads.Solver.decide(Guard->Previous,
                                inFirstBlock(Threads, Guard->Holds)) == false;
    return Known->second;
  };
  auto IsLeftOut = [&](const ThreadEvent &Access) {
    return llvm::any_of(
        Threads.Kernel.guardsOf(Access.Path), [&](const Assumption *Guard) {
          return !Guard->Introduces && Guard->Holds->varies(ByBlock) &&
                 (!Reaches(First, &Access) || FailsInFirst(Guard));
        });
  };
  SmallVector<const ThreadEvent *> Left;
  for (const ThreadEvent &Each : Threads.Kernel.Events)
    if (Search.Policy.isContended(Each) && IsLeftOut(Each))
      Left.push_back(&Each);
  if (Left.empty())
    return;
  SmallVector<BlockIndex, 4> Others(Threads.neighboursOf(First));
  BlockIndex Diagonal = {};
  for (const BlockIndex &Each : Others)
    for (auto [Own, Theirs] : llvm::zip_equal(Diagonal, Each))
      Own |= Theirs != 0;
  Others.push_back(Diagonal);
  for (const BlockIndex &Index : Others) {
    LaneEvaluator &Block = Threads.blockAt(First, Index);
    size_t Before = Left.size();
    llvm::erase_if(Left, std::bind_front(Reaches, std::ref(Block)));
    if (Left.size() != Before)
      findRacesInBlock(Search, Block);
  }
  for (const ThreadEvent *Each : Left)
    Search.doubt(*Each, *Each, {Reason::Undecided});
}

std::vector<Race> KernelAnalysis::racesIn(LaneEvaluator &Block,
                                          const ConflictPolicy &Policy) {
  RaceSearch Search{Policy, Guards, Doubts};
  findRacesInBlock(Search, Block);
  findRacesInLaterBlocks(*this, Search, Block);
  bool IsGlobal = llvm::any_of(Kernel.Events, [&](const ThreadEvent &Each) {
    return Policy.isContended(Each) && !Each.isShared();
  });
  if (!IsGlobal || Block.Under.TriesInputs)
    return std::move(Search.Found);
  LaneEvaluator &First = blockAt(Block, {}, /*IsAcrossBlocks=*/true);
  for (BlockIndex Index : neighboursOf(Block))
    findRacesBetweenBlocks(Search, First,
                           blockAt(Block, Index, /*IsAcrossBlocks=*/true));
  return std::move(Search.Found);
}

void KernelAnalysis::doubtAll(function_ref<bool(const ThreadEvent &)> Matches,
                              const Cause &Why) {
  for (const ThreadEvent &Each :
       llvm::make_filter_range(Kernel.Events, Matches))
    Doubts.try_emplace(&Each, Why);
}

ArrayRef<Race> KernelAnalysis::races() {
  if (Races)
    return *Races;
  Races.emplace();
  if (!Kernel.isOfKernel()) {
    doubtAll(std::mem_fn(&ThreadEvent::isAccess), Kernel.noContext());
    return *Races;
  }
  ConflictPolicy Policy(Kernel);
  auto IsContended = [&](const ThreadEvent &Each) {
    return Policy.isContended(Each);
  };
  doubtAll(
      [](const ThreadEvent &Each) { return Each.isAccess() && !Each.Buffer; },
      {Reason::Branch});
  if (llvm::none_of(Kernel.Events, [&](const ThreadEvent &Each) {
        return IsContended(Each) || Each.is(Kind::Collective);
      }))
    return *Races;
  if (blocks().empty() || blocks().front()->Under.TriesBlock)
    doubtAll(IsContended, Kernel.noContext());
  // One buffer in global memory is one cause.
  DenseSet<uint64_t> Causes;
  for (LaneEvaluator *Block : blocks()) {
    std::vector<Race> Found = racesIn(*Block, Policy);
    if (LaneEvaluator *Second =
            Found.empty() ? nullptr : SecondTrials.lookup(Block)) {
      std::vector<Race> Again = racesIn(*Second, Policy);
      llvm::erase_if(Found, [&](const Race &Each) {
        return llvm::none_of(Again, [&](const Race &Other) {
          return Other.later().Event->At->Key == Each.later().Event->At->Key;
        });
      });
    }
    for (Race &Each : Found) {
      const ThreadEvent &Later = *Each.later().Event;
      uint64_t Cause = Later.isShared() ? Later.At->Key : Later.Buffer->Serial;
      bool InOnePhase =
          Each.K == Race::Kind::Unordered && !Each.isAcrossBlocks();
      if (Causes.contains(Cause))
        continue;
      if (!Replays(Each.Witness, InOnePhase)) {
        Doubts[&Later] = {Reason::ReplayFailed};
        continue;
      }
      Causes.insert(Cause);
      Races->push_back(std::move(Each));
    }
  }
  return *Races;
}

ArrayRef<Divergence> KernelAnalysis::divergences() {
  if (Divergences)
    return *Divergences;
  Divergences.emplace();
  auto MayDiverge = [&](const ThreadEvent &Each) {
    return Each.isBlockBarrier() &&
           llvm::any_of(
               Kernel.guardsOf(Each.Path), [](const Assumption *Guard) {
                 return Guard->K != Assumption::Kind::Given &&
                        Guard->Holds->varies(ByThread | Unclear | Polled);
               });
  };
  if (!Kernel.isOfKernel())
    doubtAll(std::mem_fn(&ThreadEvent::isBlockBarrier), Kernel.noContext());
  if (llvm::none_of(Kernel.Events, MayDiverge))
    return *Divergences;
  if (findBlocks().empty())
    doubtAll(MayDiverge, Kernel.noContext());
  for (LaneEvaluator *Block : findBlocks()) {
    if (!Divergences->empty() || Block->Under.TriesInputs)
      break;
    for (Divergence &Each :
         findDivergence(*Block, !HasIdleAssertion, Fruitless, Doubts))
      if (Replays(Each.Witness, /*InOnePhase=*/false))
        Divergences->push_back(std::move(Each));
      else
        Doubts[Each.Witness.Threads[0].Event] = {Reason::ReplayFailed};
  }
  return *Divergences;
}

std::vector<StaleSlot> KernelAnalysis::staleSlots() {
  std::vector<StaleSlot> All;
  for (LaneEvaluator *Block : blocks())
    if (All.empty() && !Block->Under.isTrial())
      All = findStaleSlots(*Block);
  llvm::erase_if(All, [&](const StaleSlot &Each) {
    return !Replays(Each.Witness, /*InOnePhase=*/false);
  });
  return All;
}

std::vector<UnwrittenSlot> KernelAnalysis::unwrittenSlots() {
  std::vector<UnwrittenSlot> All;
  if (HasIdleAssertion ||
      llvm::none_of(Kernel.Events, std::mem_fn(&ThreadEvent::isShared)))
    return All;
  ConflictPolicy Policy(Kernel);
  for (LaneEvaluator *Block : blocks())
    if (All.empty() && !Block->Under.isTrial())
      All = findUnwrittenSlots(*Block, Policy);
  llvm::erase_if(All, [&](const UnwrittenSlot &Each) {
    return !Replays(Each.Witness, /*InOnePhase=*/false);
  });
  return All;
}

const Cause *KernelAnalysis::doubtOn(const ThreadEvent &Event) const {
  auto Known = Doubts.find(&Event);
  return Known == Doubts.end() ? nullptr : &Known->second;
}

std::optional<LaunchWitness>
KernelAnalysis::findWitness(LaneEvaluator &Block, const Occurrence &At,
                            ArrayRef<ThreadId> Threads, GuardKind Trusted) {
  ThreadQuery Query(Solver, Kernel, Block.Under);
  for (ThreadId Thread : Threads) {
    GuardList Open = Guards.undecided(Block, At, Thread);
    if (worstOf(Open) > Trusted)
      return std::nullopt;
    Query.require(Query.thread(Block, Thread), Open);
    Query.include(Query.thread(Block, Thread), At);
  }
  std::optional<LaunchWitness> Found = Query.solve();
  return Found && Replays(*Found, /*InOnePhase=*/false) ? Found : std::nullopt;
}

} // namespace culint
