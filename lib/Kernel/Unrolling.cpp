#include "Kernel/Unrolling.h"

#include "llvm/ADT/STLExtras.h"

#include <optional>

namespace culint {

namespace {

using Kind = ThreadEvent::Kind;

/// The first iterations of a loop, and of one that halves or doubles.
constexpr int64_t FirstIterations = 2, MaxShifts = 12;
/// Past the first, each loop gets as few iterations as will do.
constexpr size_t OccurrencesAtEase = 4000, MaxOccurrences = 200000;

bool mayWait(const ThreadEvent &Event) {
  return Event.is(Kind::Collective) || Event.is(Kind::Poll) ||
         (Event.is(Kind::Barrier) && Event.Scope != ThreadScope::Warp);
}

class Unroller {
public:
  Unroller(LaneEvaluator &Block, function_ref<bool(const ThreadEvent &)> Wanted)
      : Block(Block), Wanted(Wanted) {}

  void run(ArrayRef<ThreadEvent> Events, const Iteration *In, bool IsPastEnd) {
    while (!Events.empty() && !Result.IsCutShort) {
      const ThreadEvent &Next = Events.front();
      size_t Length = 1;
      if (Next.is(Kind::LoopBegin)) {
        while (Events[Length++].Counter != Next.Counter) {
        }
        runLoop(Events.take_front(Length), In, IsPastEnd);
      } else if (Wanted(Next) && (!IsPastEnd || !Next.isAccess()) &&
                 Block.reach(Next.Path, In).Possible.any()) {
        Result.All.push_back({&Next, In, IsPastEnd});
      }
      Events = Events.drop_front(Length);
      Result.IsCutShort |= Result.All.size() > MaxOccurrences;
    }
  }

  Unrolled Result;

private:
  /// Whether some thread is sure to go round after iteration \p Number, once it
  /// has begun the loop; none if that is not known.
  std::optional<bool> goesOn(ArrayRef<ThreadEvent> Loop, int64_t Number,
                             const Iteration *Outer) {
    const ThreadEvent &Begin = Loop.front(), &End = Loop.back();
    if (!End.Path || Number > Begin.Counter->Range.Max)
      return false;
    const Iteration *In = Block.iteration(Begin.Counter, Number, Outer);
    LaneMask Sure = Block.reach(End.Path, In).Possible;
    if (Sure.none())
      return false;
    for (const Assumption *Each : assumptionsOf(End.Path, lengthOf(Begin.Path)))
      if (const Term *Holds =
              Each->Introduces ? nullptr : LaneEvaluator::conditionOf(*Each))
        Sure &= Block.truthOf(Holds, In).Sure;
    return Sure.any() ? std::optional(true) : std::nullopt;
  }

  /// The first iteration after \p From that no thread goes on from.
  std::optional<int64_t> findLast(ArrayRef<ThreadEvent> Loop, int64_t From,
                                  const Iteration *Outer) {
    int64_t Low = From, High = From + 1;
    for (; goesOn(Loop, High, Outer) == true; High *= 2)
      Low = High;
    while (High - Low > 1) {
      int64_t Middle = Low + (High - Low) / 2;
      (goesOn(Loop, Middle, Outer) == true ? Low : High) = Middle;
    }
    return goesOn(Loop, High, Outer) == false && High < INT32_MAX
               ? std::optional(High)
               : std::nullopt;
  }

  void runLoop(ArrayRef<ThreadEvent> Loop, const Iteration *Outer,
               bool IsPastEnd) {
    const ThreadEvent &Begin = Loop.front(), &End = Loop.back();
    ArrayRef<ThreadEvent> Body = Loop.drop_front().drop_back();
    auto IsWanted = [&](const ThreadEvent &Each) {
      return Each.At && Wanted(Each);
    };
    auto In = [&](int64_t Number) {
      return Block.iteration(Begin.Counter, Number, Outer);
    };
    if (llvm::none_of(Body, IsWanted) ||
        Block.reach(Begin.Path->Previous, Outer).Possible.none())
      return;
    bool Waits = llvm::any_of(Body, [&](const ThreadEvent &Each) {
      return mayWait(Each) && IsWanted(Each);
    });
    bool IsAtEase = Result.All.size() < OccurrencesAtEase;
    int64_t First = End.IsAbandoned || IsPastEnd || (!IsAtEase && !Waits)
                        ? 1
                        : FirstIterations;
    int64_t Next = 0;
    std::optional<bool> GoesOn = true;
    for (; GoesOn != false &&
           (Next < First || (GoesOn && First != 1 && Next < MaxShifts &&
                             Begin.Counter->Range.Max < INT32_MAX));
         ++Next) {
      run(Body, In(Next), IsPastEnd);
      GoesOn = goesOn(Loop, Next, Outer);
    }
    if (GoesOn == false)
      return;
    std::optional<int64_t> Last =
        GoesOn && First != 1 ? findLast(Loop, Next - 1, Outer) : std::nullopt;
    bool Skips = !Last || *Last > Next + 1;
    Result.IsWhole &= !Skips;
    if (Waits && !Last && First != 1) {
      run(Body, In(Next), /*IsPastEnd=*/true);
      Result.All.push_back({&End, In(Next), /*IsPastEnd=*/true});
    } else if (Waits && Skips) {
      Result.All.push_back({&Begin, Outer});
    }
    for (Next = Last ? std::max(Next, *Last - 1) : 0; Last && Next <= *Last;
         ++Next)
      run(Body, In(Next), IsPastEnd);
  }

  LaneEvaluator &Block;
  function_ref<bool(const ThreadEvent &)> Wanted;
};

} // namespace

Unrolled unroll(LaneEvaluator &Block,
                function_ref<bool(const ThreadEvent &)> Wanted) {
  Unroller Events(Block, Wanted);
  Events.run(Block.Kernel.Events, nullptr, /*IsPastEnd=*/false);
  return std::move(Events.Result);
}

} // namespace culint
