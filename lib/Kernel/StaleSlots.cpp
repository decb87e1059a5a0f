#include "Kernel/StaleSlots.h"

#include "Kernel/Conflicts.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>
#include <optional>

namespace culint {

namespace {

using Kind = ThreadEvent::Kind;

/// For one loop: the pairs of threads that are searched for.
constexpr unsigned MaxSearches = 8;

class LoopSearch {
public:
  LoopSearch(LaneEvaluator &Block, const ThreadEvent &Begin)
      : Block(Block), Terms(Block.Solver.Terms), Counter(Begin.Counter),
        Begin(&Begin), End(this->Begin + 1) {
    while (End->Counter != Counter)
      ++End;
  }

  std::optional<StaleSlot> run() {
    const ThreadEvent *Barrier =
        std::find_if(Begin, End, std::mem_fn(&ThreadEvent::isBlockBarrier));
    const Assumption *Fork = Barrier == End ? nullptr : findFork(*Barrier);
    if (!Fork)
      return std::nullopt;
    Unrolled Round = unroll(Block, [&](const ThreadEvent &Each) {
      return &Each > Begin && &Each < End && Each.isAccess() &&
             Each.isShared() && !mentions(Each.Offset, Counter);
    });
    llvm::erase_if(Round.All, [&](const Occurrence &Each) {
      return iterationFor(Each.In, Counter->Id)->Number != 0;
    });
    for (const Occurrence &Write : Round.All) {
      if (Write.Event > Barrier || !refills(*Write.Event, *Fork))
        continue;
      for (const Occurrence &Read : Round.All)
        if (Read.Event > Barrier && Read.Event->is(Kind::Read) &&
            Read.Event->Buffer == Write.Event->Buffer)
          if (std::optional<LaunchWitness> Found =
                  search({Write, &Block}, {Read, &Block}, *Fork))
            return StaleSlot{std::move(*Found), Barrier, Fork};
    }
    return std::nullopt;
  }

private:
  /// A test by which threads leave the loop at different rounds.
  const Assumption *findFork(const ThreadEvent &Barrier) const {
    for (const Assumption *Each :
         assumptionsOf(Barrier.Path, lengthOf(Begin->Path)))
      if (Each->K != Assumption::Kind::Given && !Each->MayGuard &&
          Each->Holds->varies(ByThread) && !Each->Holds->hasOpaque() &&
          mentions(Each->Holds, Counter))
        return Each;
    return nullptr;
  }

  /// Whether each round stores new data by \p Write, which nothing clears.
  bool refills(const ThreadEvent &Write, const Assumption &Fork) const {
    auto Clears = [&](const ThreadEvent &Each) {
      return Each.is(Kind::Write) && Each.Buffer == Write.Buffer &&
             Each.Stored &&
             (&Each == &Write ? Each.Stored->equals(0)
                              : Each.Stored->isConstant());
    };
    return Write.is(Kind::Write) && commonPrefix(Write.Path, &Fork) == &Fork &&
           std::none_of(&Write, std::to_address(Block.Kernel.Events.end()),
                        Clears);
  }

  /// Whether the loop's first round was walked by itself, before the counter's
  /// 0.
  bool hasRoundBefore(const ThreadEvent &Own) const {
    return std::any_of(Block.Kernel.Events.data(), Begin,
                       [&](const ThreadEvent &Each) {
                         return Each.At && Each.At->Key == Own.At->Key;
                       });
  }

  /// \p In with the round left open.
  const Iteration *inAnyRound(const Iteration *In) {
    if (In->Counter == Counter)
      return In->Outer;
    Iteration Own = *In;
    Own.Outer = inAnyRound(In->Outer);
    return &Iterations.emplace_back(Own);
  }

  /// Returns false if data may keep \p Who from \p At in that \p Round.
  bool require(ThreadQuery &Query, const ThreadQuery::Thread &Who,
               const Occurrence &At, const Term *Round) {
    Occurrence Any{At.Event, inAnyRound(At.In)};
    const Term *Passes = Query.guardOf(Who, Any);
    if (!Passes)
      return false;
    Query.require(Terms.substitute(Passes, Counter, Round));
    Query.include(Who, Any);
    return true;
  }

  std::optional<LaunchWitness> search(const BlockAccess &Write,
                                      const BlockAccess &Read,
                                      const Assumption &Fork) {
    std::optional<LaunchWitness> Found;
    if (!Write.address().isKnown() || !Read.address().isKnown())
      return Found;
    unsigned Last = std::min(Searches + 2, MaxSearches);
    Block.Tables.forEachOverlap(
        Write.span(), Write.threads(), Read.span(), Read.threads(),
        [&](ThreadId Writer, ThreadId Reader) {
          if (Writer == Reader || Searches == Last)
            return Searches == Last;
          ++Searches;
          ThreadQuery Query(Block.Solver, Block.Kernel, Block.Under);
          ThreadQuery::Thread Leaves = Query.inAnyBlock(Block, Writer);
          if (!hasRoundBefore(Write.event()))
            Query.require(Terms.less(Terms.Zero, Counter));
          Query.require(Terms.negate(
              Query.seenBy(Leaves, Fork.Holds, inAnyRound(Write.At.In))));
          if (require(Query, Query.inAnyBlock(Block, Reader), Read.At,
                      Counter) &&
              require(Query, Leaves, Write.At, Terms.add(Counter, -1)))
            Found = Query.solve();
          return Found.has_value();
        });
    return Found;
  }

  LaneEvaluator &Block;
  TermPool &Terms;
  const Term *Counter;
  const ThreadEvent *Begin, *End;
  std::deque<Iteration> Iterations;
  unsigned Searches = 0;
};

} // namespace

std::vector<StaleSlot> findStaleSlots(LaneEvaluator &Block) {
  std::vector<StaleSlot> All;
  for (const ThreadEvent &Each : Block.Kernel.Events)
    if (Each.is(Kind::LoopBegin))
      if (std::optional<StaleSlot> Found = LoopSearch(Block, Each).run())
        All.push_back(std::move(*Found));
  return All;
}

} // namespace culint
