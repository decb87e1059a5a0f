#include "Kernel/UnwrittenSlots.h"

#include "Kernel/Unrolling.h"
#include "Symbolic/Search.h"

namespace culint {

namespace {

using Kind = ThreadEvent::Kind;

/// For one array: the readers that are searched for.
constexpr unsigned MaxSearches = 6;

class ArraySearch {
public:
  ArraySearch(LaneEvaluator &Block, const ConflictPolicy &Policy,
              const void *Array)
      : Block(Block), Policy(Policy), Array(Array), Terms(Block.Solver.Terms) {}

  std::optional<UnwrittenSlot> run() {
    if (!findEvents())
      return std::nullopt;
    for (const Occurrence &Each : unroll(Block, [&](const ThreadEvent &E) {
                                    return Sums.contains(&E);
                                  }).All) {
      BlockAccess Read{Each, &Block};
      if (!Sums.contains(Each.Event) || !Read.address().isKnown())
        continue;
      // The last thread most often has the last slot, which is the first to be
      // left out.
      ThreadId Reader = Block.Tables.Count;
      while (Reader != 0 && !Read.threads()[Reader - 1])
        --Reader;
      if (std::optional<UnwrittenSlot> Found =
              Reader == 0 ? std::nullopt : search(Read, Reader - 1))
        return Found;
    }
    return std::nullopt;
  }

private:
  bool isOfArray(const ThreadEvent &Each) const {
    return Each.isAccess() && Each.Buffer &&
           ConflictPolicy::memoryOf(Each) == Array;
  }

  /// Returns false if it is not known which slots are set.
  bool findEvents() {
    ArrayRef<ThreadEvent> All = Block.Kernel.Events;
    int Depth = 0;
    for (const ThreadEvent &Each : All) {
      Depth += Each.is(Kind::LoopBegin) - Each.is(Kind::LoopEnd);
      if (Each.isAccess() && !Each.is(Kind::Read) && !Each.Buffer)
        return false;
      if (!isOfArray(Each))
        continue;
      if (Each.Buffer->IsHandedOut || Each.Buffer->IsInspected ||
          Each.is(Kind::Atomic))
        return false;
      if (Each.is(Kind::Read)) {
        if (const ThreadEvent *End =
                Writes.empty() ? nullptr : sumOf(Each, All))
          Sums[&Each] = End;
      } else if (!Policy.isUpdate(Each)) {
        Writes.push_back({{&Each}, &Block});
        if (Depth != 0 || !Writes.back().address().isKnown())
          return false;
      }
    }
    return !Sums.empty();
  }

  /// A value that is only read may well be thrown away, as at the edge of a
  /// tile. So this gives the update that \p Read goes into, or the end of the
  /// loop in which one thread adds up all slots; or else null.
  const ThreadEvent *sumOf(const ThreadEvent &Read,
                           ArrayRef<ThreadEvent> All) const {
    const ThreadEvent *Next =
        std::find_if(&Read, All.end(), [](const ThreadEvent &Each) {
          return !Each.is(Kind::Read);
        });
    if (Next == All.end())
      return nullptr;
    if (isOfArray(*Next) && Policy.isUpdate(*Next))
      return Next->Path == Read.Path ? Next : nullptr;
    return Next->is(Kind::LoopEnd) && mentions(Read.Offset, Next->Counter) &&
                   !Read.Offset->varies(ByThread) &&
                   Block.Solver
                       .boundsOf(Read.Path, Block.Kernel.Run->Coordinates[0])
                       .isPoint() &&
                   Block.Solver.boundsOf(Read.Path, Read.Offset).Max < INT32_MAX
               ? Next
               : nullptr;
  }

  /// That some thread sets the slot at which \p Thread makes \p Access; null if
  /// that is not known. \p By is then a write that may do so.
  const Term *isSet(ThreadQuery &Query, const BlockAccess &Access,
                    ThreadId Thread, const ThreadEvent *&By) {
    LaneMask Only;
    Only.set(Thread);
    const Term *Any = Terms.Zero;
    for (const BlockAccess &Write : Writes)
      Block.Tables.forEachOverlap(
          Write.span(), Block.reach(nullptr, nullptr).Possible, Access.span(),
          Only, [&](ThreadId Writer, ThreadId) {
            const Term *Passes =
                Query.guardOf(Query.inAnyBlock(Block, Writer), Write.At);
            Any = Any && Passes ? Terms.either(Any, Passes) : nullptr;
            if (Passes != Terms.Zero)
              By = Write.At.Event;
            return !Any || Any == Terms.One;
          });
    return Any;
  }

  std::optional<UnwrittenSlot> search(const BlockAccess &Read,
                                      ThreadId Reader) {
    ThreadQuery Query(Block.Solver, Block.Kernel, Block.Under);
    UnwrittenSlot Found;
    const Term *IsSet = isSet(Query, Read, Reader, Found.Skipped);
    if (!IsSet || IsSet == Terms.One || ++Searches > MaxSearches)
      return std::nullopt;
    Query.require(Terms.negate(IsSet));
    // In a scan or a halo, it only goes into other slots that are not in use.
    if (BlockAccess Update{{Sums.lookup(Read.At.Event), Read.At.In}, &Block};
        Update.event().isAccess()) {
      const ThreadEvent *Unused = nullptr;
      const Term *IsInUse = Update.address().isKnown()
                                ? isSet(Query, Update, Reader, Unused)
                                : nullptr;
      if (!IsInUse)
        return std::nullopt;
      Query.require(IsInUse);
    }
    ThreadQuery::Thread Who = Query.inAnyBlock(Block, Reader);
    const Term *Passes = Query.guardOf(Who, Read.At);
    if (!Passes)
      return std::nullopt;
    Query.require(Passes);
    Query.include(Who, Read.At);
    std::optional<LaunchWitness> Witness = Query.solve();
    // Here the replay cannot stand in for a search that was too hard.
    if (!Witness || !llvm::all_of(Query.truths(), [&](const Term *Each) {
          return evaluate(Each, Witness->Values).Min != 0;
        }))
      return std::nullopt;
    Found.Witness = std::move(*Witness);
    return Found;
  }

  LaneEvaluator &Block;
  const ConflictPolicy &Policy;
  const void *Array;
  TermPool &Terms;
  /// Those that set a slot without reading it.
  std::vector<BlockAccess> Writes;
  /// Each read with its sumOf().
  DenseMap<const ThreadEvent *, const ThreadEvent *> Sums;
  unsigned Searches = 0;
};

} // namespace

std::vector<UnwrittenSlot> findUnwrittenSlots(LaneEvaluator &Block,
                                              const ConflictPolicy &Policy) {
  std::vector<UnwrittenSlot> All;
  DenseSet<const void *> Seen;
  for (const ThreadEvent &Each : Block.Kernel.Events)
    if (Each.is(Kind::Write) && Each.isShared() &&
        Seen.insert(ConflictPolicy::memoryOf(Each)).second)
      if (std::optional<UnwrittenSlot> Found =
              ArraySearch(Block, Policy, ConflictPolicy::memoryOf(Each)).run())
        All.push_back(std::move(*Found));
  return All;
}

} // namespace culint
