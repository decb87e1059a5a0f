#include "Kernel/DroppedSlots.h"

#include "llvm/ADT/bit.h"

namespace culint {

namespace {

using Kind = ThreadEvent::Kind;

/// The accesses to the slots that one write by all threads has filled, until
/// the next such write.
class Tree {
public:
  Tree(const BlockAccess &Fill, ArrayRef<Occurrence> Later)
      : Fill(Fill), Own(Fill.address().Is) {
    for (const Occurrence &Each : Later) {
      BlockAccess Access{Each, Fill.Block};
      if (!overlaps(Access))
        continue;
      if (fillsSlots(Access))
        break;
      Accesses.push_back(Access);
    }
  }

  static bool fillsSlots(const BlockAccess &Access) {
    return Access.event().is(Kind::Write) && Access.address().Is.Table &&
           Access.threads() == Access.Block->Tables.All;
  }

  std::optional<DroppedSlot> findDropped(KernelAnalysis &Threads) {
    if (!findSteps())
      return std::nullopt;
    int64_t Unit = Steps.back().Stride;
    for (auto [Index, Each] : llvm::enumerate(Steps)) {
      int64_t Slots = 2 * Each.Stride / Unit + 1;
      // More slots past the first stride were never meant to take part.
      if (Index == 0 ? ownerOf(Slots * Unit).has_value()
                     : Steps[Index - 1].Stride != Slots * Unit)
        continue;
      const BlockAccess &Last = Index == 0 ? Fill : *Steps[Index - 1].Write;
      std::optional<ThreadId> Owner = ownerOf((Slots - 1) * Unit);
      if (!Owner || !Last.threads()[*Owner] || isReadAfter(Last, *Owner) ||
          writesOut(*Owner))
        continue;
      if (std::optional<LaunchWitness> Found = Threads.findWitness(
              *Fill.Block, Last.At, *Owner, GuardKind::Limit))
        return DroppedSlot{std::move(*Found), Each.Read->At.Event, Slots};
    }
    return std::nullopt;
  }

private:
  /// Thread 0 reads the slot that is Stride bytes on, and writes its own.
  struct Step {
    const BlockAccess *Read, *Write;
    int64_t Stride;
  };

  bool overlaps(const BlockAccess &Access) const {
    return ConflictPolicy::memoryOf(Access.event()) ==
               ConflictPolicy::memoryOf(Fill.event()) &&
           anyThread(Access, [&](int64_t At) {
             return At + Access.event().Bytes > Own.range().Min &&
                    At < Own.range().Max + Fill.event().Bytes;
           });
  }

  static bool anyThread(const BlockAccess &Access,
                        function_ref<bool(int64_t)> AtOffset) {
    Lanes At = Access.address().Is;
    const LaneMask &Present = Access.threads();
    for (ThreadId Thread = 0; Thread != Access.Block->Tables.Count; ++Thread)
      if (Present[Thread] && AtOffset(At.in(Thread)))
        return true;
    return false;
  }

  /// Returns whether the writes are those of a halving reduction, and no
  /// others.
  bool findSteps() {
    const BlockAccess *Partner = nullptr;
    for (const BlockAccess &Each : Accesses) {
      Lanes At = Each.address().Is;
      if (Each.event().is(Kind::Read)) {
        if (Each.threads()[0] && At.Table == Own.Table && At.Base > Own.Base)
          Partner = &Each;
        continue;
      }
      if (!Partner || !Each.threads()[0] || At.Table != Own.Table ||
          At.Base != Own.Base)
        return false;
      Steps.push_back({Partner, &Each, Partner->address().Is.Base - Own.Base});
      Partner = nullptr;
    }
    if (Steps.size() < 2)
      return false;
    int64_t Unit = Steps.back().Stride;
    return llvm::all_of(llvm::zip(Steps, llvm::drop_begin(Steps)),
                        [&](const auto &Pair) {
                          auto &[Before, Next] = Pair;
                          return Before.Stride % Unit == 0 &&
                                 Before.Stride / Unit / 2 * Unit == Next.Stride;
                        });
  }

  /// The thread whose slot is \p Distance bytes from that of thread 0.
  std::optional<ThreadId> ownerOf(int64_t Distance) const {
    for (ThreadId Thread = 0; Thread != Fill.Block->Tables.Count; ++Thread)
      if (Own.in(Thread) == Own.Base + Distance)
        return Thread;
    return std::nullopt;
  }

  bool isReadAfter(const BlockAccess &Write, ThreadId Owner) const {
    const BlockAccess *From = &Write == &Fill ? Accesses.data() : &Write + 1;
    int64_t Slot = Own.in(Owner);
    return std::any_of(From, Accesses.end(), [&](const BlockAccess &Each) {
      return Each.event().is(Kind::Read) && anyThread(Each, [&](int64_t At) {
               return At + Each.event().Bytes > Slot &&
                      At < Slot + Fill.event().Bytes;
             });
    });
  }

  /// Whether \p Owner is singled out to write global memory, where it may add
  /// what it has in a register.
  bool writesOut(ThreadId Owner) const {
    Unrolled Writes = unroll(*Fill.Block, [&](const ThreadEvent &Each) {
      return &Each > Fill.At.Event && Each.isAccess() && !Each.is(Kind::Read) &&
             !Each.isShared();
    });
    return llvm::any_of(Writes.All, [&](const Occurrence &Each) {
      const LaneMask &Present = BlockAccess{Each, Fill.Block}.threads();
      return Present[Owner] && Present != Fill.Block->Tables.All;
    });
  }

  const BlockAccess &Fill;
  const Lanes Own;
  SmallVector<BlockAccess, 0> Accesses;
  SmallVector<Step> Steps;
};

std::optional<DroppedSlot> findInBlock(KernelAnalysis &Threads,
                                       LaneEvaluator &Block) {
  // Each fill is compared with all that follows it.
  constexpr size_t MaxAccesses = 512;
  Unrolled Events = unroll(Block, [](const ThreadEvent &Each) {
    return Each.isAccess() && Each.isShared();
  });
  if (!Events.IsWhole || Events.All.size() > MaxAccesses ||
      !llvm::all_of(Events.All, [&](const Occurrence &Each) {
        const Region &Array = *Each.Event->Buffer;
        return !Array.IsHandedOut && !Array.IsInspected &&
               !Each.Event->is(Kind::Atomic) &&
               BlockAccess{Each, &Block}.address().isKnown();
      }))
    return std::nullopt;
  for (ArrayRef<Occurrence> Rest = Events.All; !Rest.empty();)
    if (BlockAccess Fill{Rest.consume_front(), &Block}; Tree::fillsSlots(Fill))
      if (std::optional<DroppedSlot> Found =
              Tree(Fill, Rest).findDropped(Threads))
        return Found;
  return std::nullopt;
}

} // namespace

std::optional<DroppedSlot> findDroppedSlot(KernelAnalysis &Threads) {
  ArrayRef<ThreadEvent> All = Threads.Kernel.Events;
  // An access to a buffer that is not known may read any slot.
  if (Threads.HasIdleAssertion ||
      llvm::none_of(All, std::mem_fn(&ThreadEvent::isShared)) ||
      llvm::any_of(All, [](const ThreadEvent &Each) {
        return Each.isAccess() && !Each.Buffer;
      }))
    return std::nullopt;
  for (LaneEvaluator *Block : Threads.blocks())
    if (!Block->Under.isTrial() && !llvm::has_single_bit(Block->Tables.Count))
      if (std::optional<DroppedSlot> Found = findInBlock(Threads, *Block))
        return Found;
  return std::nullopt;
}

} // namespace culint
