#include "Kernel/Divergence.h"

#include "Exec/ValuePool.h"
#include "Kernel/InputSearch.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <optional>

namespace culint {

namespace {

using Kind = ThreadEvent::Kind;
using VariableKind = FreeVariable::Kind;
using Thread = ThreadQuery::Thread;

/// The searches for one launch, and the later barriers tried for one fork.
constexpr unsigned MaxSearches = 24, MaxLater = 3;
/// For one condition in the source, over all launches.
constexpr unsigned MaxFruitless = 3;

class DivergenceSearch {
public:
  DivergenceSearch(LaneEvaluator &Block, bool MayChooseSizes,
                   FruitlessSearches &Fruitless)
      : Block(Block), Kernel(Block.Kernel), Terms(Block.Solver.Terms),
        MayChooseSizes(MayChooseSizes), Fruitless(Fruitless) {}

  std::vector<Divergence> run(DenseMap<const ThreadEvent *, Cause> &Doubts) && {
    std::vector<Divergence> All;
    for (const ThreadEvent &Barrier : Kernel.Events) {
      if (!Barrier.isBlockBarrier() || Answers.contains(&Barrier))
        continue;
      SmallVector<const Assumption *, 8> Guards = Kernel.guardsOf(Barrier.Path);
      for (const Assumption *Fork : llvm::reverse(Guards)) {
        const Term *Holds = LaneEvaluator::conditionOf(*Fork);
        if (!Holds || Fork->Introduces ||
            !Holds->varies(ByThread | Unclear | Polled) ||
            !isSkippedAlone(Barrier, *Fork))
          continue;
        auto [Tried, IsNew] = Forks.try_emplace(Fork, !canPart(Holds));
        if (IsNew && !Tried->second && !Sites.contains(Barrier.At->Key))
          if (std::optional<Divergence> Found =
                  search(Barrier, *Fork, Tried->second)) {
            Sites.insert(Barrier.At->Key);
            All.push_back(std::move(*Found));
          }
        if (Tried->second)
          Doubts.try_emplace(&Barrier, Holds->hasOpaque()
                                           ? causeOf(Holds)
                                           : Cause{Reason::Undecided});
      }
    }
    return All;
  }

private:
  /// The barriers after \p Barrier that a thread can come to without \p Fork.
  auto laterThan(const ThreadEvent &Barrier, const Assumption &Fork) const {
    return llvm::make_filter_range(
        ArrayRef(&Barrier + 1, Kernel.Events.data() + Kernel.Events.size()),
        [&Fork](const ThreadEvent &Each) {
          return Each.isBlockBarrier() &&
                 commonPrefix(Each.Path, &Fork) != &Fork;
        });
  }
  bool isSkippedAlone(const ThreadEvent &Barrier,
                      const Assumption &Fork) const {
    return !laterThan(Barrier, Fork).empty();
  }

  /// Whether it is more than a guess that \p T differs between threads: no
  /// number that is not known is multiplied with or divides a thread's index.
  bool hasKnownSteps(const Term *T) {
    if (!T->varies(ByThread))
      return true;
    if (T->is(Term::Kind::Variable))
      return !T->Variable->Source || hasKnownSteps(T->Variable->Source);
    bool MixesFreely =
        T->is(Term::Kind::Sum) || T->isTruth() || T->varies(ByData);
    return llvm::all_of(T->Operands, [&](const Term *Each) {
      return Each->varies(ByThread)
                 ? hasKnownSteps(Each)
                 : MixesFreely || Block.valueOf(Each, nullptr).isKnown();
    });
  }

  bool canPart(const Term *Holds) {
    if (Holds->varies(Unclear | Polled) || !hasKnownSteps(Holds))
      return false;
    // The host may well have checked a size that is not known here. Only the
    // arguments of a kernel that nothing launches are a caller's to choose.
    return !findVariable(Holds, [&](const Term &V) {
      if (Block.valueOf(&V, nullptr).isKnown())
        return false;
      return V.has(VariableKind::Input)
                 ? !MayChooseSizes
                 : V.has(VariableKind::Unknown) &&
                       !V.Variable->IsFunctionOfSource &&
                       (Kernel.Run->Where || !Kernel.isOfKernel());
    });
  }

  /// In the same block as any other. A block of any likely size has two warps.
  Thread newThread(ThreadQuery &Query) {
    Thread Who;
    for (size_t Axis = 0; Axis != 3; ++Axis) {
      Who[Axis] = Terms.variable({.K = VariableKind::Coordinate},
                                 {0, Block.Tables.Shape[Axis] - 1});
      Who[Axis + 3] = Kernel.Run->Coordinates[Axis + 3];
    }
    if (Block.Under.TriesBlock)
      Query.require(
          Terms.less(rankOf(Who), Terms.constant(Wide{2} * WarpSize)));
    return Who;
  }

  const Term *rankOf(const Thread &Who) {
    const BlockShape &Shape = Block.Tables.Shape;
    return Terms.add(Who[0], Terms.add(Who[1], Who[2], Shape[1]), Shape[0]);
  }
  const Term *warpOf(const Thread &Who) {
    return Terms.apply(BinaryOperator::Divide, rankOf(Who),
                       Terms.constant(WarpSize));
  }

  void requirePath(ThreadQuery &Query, const Thread &Who, PathCondition Path) {
    for (const Assumption *Each : Kernel.guardsOf(Path))
      if (const Term *Holds = LaneEvaluator::conditionOf(*Each);
          Holds && !Holds->varies(Unclear | Polled))
        Query.require(Query.seenBy(Who, Holds));
  }

  std::optional<Divergence> search(const ThreadEvent &Barrier,
                                   const Assumption &Fork, bool &IsInDoubt) {
    unsigned &Failures =
        Fruitless[Fork.Test ? Fork.Test->Where : Barrier.At->Where];
    for (auto [Tries, Later] : llvm::enumerate(laterThan(Barrier, Fork))) {
      if (Tries == MaxLater || Failures == MaxFruitless ||
          ++Searches > MaxSearches) {
        IsInDoubt = true;
        break;
      }
      ThreadQuery Query(Block.Solver, Kernel, Block.Under);
      Thread Waits = newThread(Query), Skips = newThread(Query);
      requirePath(Query, Waits, Barrier.Path);
      Query.require(Terms.negate(Query.seenBy(Skips, Fork.Holds)));
      requirePath(Query, Skips, Fork.Previous);
      requirePath(Query, Skips, Later.Path);
      // Two threads read the same data at the same address.
      findVariable(Fork.Holds, [&](const Term &V) {
        if (const Term *Source =
                V.varies(ByData) ? V.Variable->Source : nullptr)
          Query.require(Terms.negate(Terms.equal(Query.seenBy(Waits, Source),
                                                 Query.seenBy(Skips, Source))));
        return false;
      });
      Query.include(Waits, {&Barrier});
      Query.include(Skips, {&Later});
      std::optional<LaunchWitness> Found = Query.solve();
      Failures += !Found && !Query.isImpossible();
      IsInDoubt |= !Found && (Block.Under.isTrial() || !Query.isImpossible());
      if (!Found)
        continue;
      IsInDoubt = true;
      if (isCheckedUnseen(Fork, Found->Values))
        return std::nullopt;
      ThreadQuery InOneWarp = Query;
      InOneWarp.require(Terms.equal(warpOf(Waits), warpOf(Skips)));
      if ((Barrier.IsCounted || !InOneWarp.solve()) &&
          isAnswered(Query, Barrier, Waits, Skips, Found->Values))
        return std::nullopt;
      Answers.insert(&Later);
      return Divergence{std::move(*Found), &Fork,
                        !Fork.Holds->hasOpaque() &&
                            !Fork.Holds->has(VariableKind::Input) &&
                            !Fork.Holds->varies(ByBlock)};
    }
    return std::nullopt;
  }

  /// Whether the host has a check of a size in \p Fork that is not decided.
  bool isCheckedUnseen(const Assumption &Fork, const Box &Values) const {
    return llvm::any_of(
        assumptionsOf(Kernel.Run->Path), [&](const Assumption *Each) {
          return evaluate(Each->Holds, Values).Min == 0 &&
                 findVariable(Fork.Holds, [&](const Term &V) {
                   return V.has(VariableKind::Input) && !V.Variable->Usual &&
                          dependsOn(Each->Holds, &V);
                 });
        });
  }

  /// Warps with different roles may wait for each other at barriers of their
  /// own, if each has as many before they meet again. No barrier waits for a
  /// warp that has ended.
  bool isAnswered(ThreadQuery &Query, const ThreadEvent &Barrier,
                  const Thread &Waits, const Thread &Skips, const Box &Values) {
    auto MayReach = [&](const Thread &Who, const ThreadEvent &Event) {
      return llvm::all_of(
          Kernel.guardsOf(Event.Path), [&](const Assumption *Each) {
            const Term *Holds = LaneEvaluator::conditionOf(*Each);
            return !Holds || !Holds->varies(ByThread) ||
                   evaluate(Query.seenBy(Who, Holds), Values).Max != 0;
          });
    };
    SmallVector<const ThreadEvent *> Own, Others;
    bool AreCounted = true, Rejoin = false;
    for (const ThreadEvent &Each :
         ArrayRef(&Barrier, Kernel.Events.data() + Kernel.Events.size())) {
      if (!Each.is(Kind::Barrier) || Each.Scope == ThreadScope::Warp)
        continue;
      bool IsOwn = MayReach(Waits, Each), IsOthers = MayReach(Skips, Each);
      Rejoin = IsOwn && IsOthers && Each.isBlockBarrier();
      if (Rejoin)
        break;
      if (IsOwn == IsOthers)
        continue;
      (IsOwn ? Own : Others).push_back(&Each);
      AreCounted &=
          Each.isBlockBarrier() &&
          llvm::none_of(assumptionsOf(Each.Path, lengthOf(commonPrefix(
                                                     Each.Path, Barrier.Path))),
                        [](const Assumption *Guard) {
                          return !Guard->Holds->varies(ByThread);
                        });
    }
    if (Others.empty() || (AreCounted && Rejoin && Own.size() != Others.size()))
      return false;
    Answers.insert_range(Own);
    Answers.insert_range(Others);
    return true;
  }

  LaneEvaluator &Block;
  const KernelSummary &Kernel;
  TermPool &Terms;
  bool MayChooseSizes;
  FruitlessSearches &Fruitless;
  unsigned Searches = 0;
  /// Those that have been tried, with whether they are still in doubt.
  DenseMap<const Assumption *, bool> Forks;
  /// The sites that have a finding, and the barriers that others answer.
  DenseSet<uint64_t> Sites;
  DenseSet<const ThreadEvent *> Answers;
};

} // namespace

std::vector<Divergence>
findDivergence(LaneEvaluator &Block, bool MayChooseSizes,
               FruitlessSearches &Fruitless,
               DenseMap<const ThreadEvent *, Cause> &Doubts) {
  return DivergenceSearch(Block, MayChooseSizes, Fruitless).run(Doubts);
}

} // namespace culint
