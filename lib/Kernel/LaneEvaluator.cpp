#include "Kernel/LaneEvaluator.h"

#include "Link/CodeCache.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace culint {

using Kind = Term::Kind;
using Precision = LaneValue::Kind;
using VariableKind = FreeVariable::Kind;

const Iteration *iterationFor(const Iteration *In, uint32_t Newest) {
  while (In && In->Counter->Id > Newest)
    In = In->Outer;
  return In;
}

const Iteration *LaneEvaluator::iteration(const Term *Counter, int64_t Number,
                                          const Iteration *Outer) {
  return &Iterations
              .try_emplace({Counter, Number, Outer},
                           Iteration{Counter, Number, Outer,
                                     extendKey(Outer ? Outer->Key : 1, Number)})
              .first->second;
}

/// They are multiples of 64, so that they say nothing against an alignment.
Lanes LaneEvaluator::scramble(uint64_t Seed, Lanes A, Lanes B) {
  Seed = extendKey(Seed, 2);
  return Tables.apply(Seed, A, B, [Seed](int64_t X, int64_t Y) {
    return static_cast<int64_t>(extendKey(extendKey(Seed, X), Y) >> 28 << 6);
  });
}

LaneValue LaneEvaluator::variable(const Term &V, const Iteration *In) {
  const FreeVariable &Is = *V.Variable;
  ArrayRef<const Term *> Axes = Kernel.Run->Coordinates;
  if (Is.K == VariableKind::Coordinate) {
    size_t Axis = llvm::find(Axes, &V) - Axes.begin();
    return Axis >= 6
               ? LaneValue()
               : LaneValue{Precision::Known, Axis < 3 ? Tables.index(Axis)
                                                      : Lanes{Block[Axis - 3]}};
  }
  if (Is.IsImplied)
    return {Precision::Known, {1}};
  if (Is.K == VariableKind::Iteration && Kernel.isOwn(V))
    return In && In->Counter == &V ? LaneValue{Precision::Known, {In->Number}}
                                   : LaneValue();
  if (const Iteration *Own =
          Is.First ? iterationFor(In, Is.Counter->Id) : nullptr;
      Own && Own->Counter == Is.Counter && Own->Number == 0)
    return valueOf(Is.First, Own->Outer);
  if (V.varies(Unclear | Polled) ||
      (IsAcrossBlocks && (Is.Varies & ByBlock) != 0))
    return {};
  LaneValue From =
      Is.Source ? valueOf(Is.Source, In) : LaneValue{Precision::Known};
  if (From.K == Precision::Unknown)
    return {};
  bool IsExact = Is.IsFunctionOfSource && From.isComparable();
  // Other threads may change shared memory from one iteration to the next.
  bool IsSteady = !In || !Kernel.isOwn(V) || Is.K == VariableKind::Input ||
                  (IsExact && Is.Why.Is != Reason::OtherThread);
  if (IsAcrossBlocks && Is.Why.Is == Reason::OtherThread && Kernel.isOwn(V))
    return {};
  return {IsExact || !V.varies(IsAcrossBlocks ? ByThread | ByBlock : ByThread)
              ? Precision::Generic
              : Precision::Loose,
          scramble(extendKey(V.Id, IsSteady ? 0 : In->Key), From.Is)};
}

LaneValue LaneEvaluator::operation(const Term &T, const Iteration *In) {
  LaneValue A = valueOf(T.Operands.front(), In),
            B = valueOf(T.Operands.back(), In);
  Precision Worst = std::max(A.K, B.K);
  if (Worst == Precision::Unknown)
    return {};
  // Sizes are taken not to overflow.
  if (T.is(Kind::Wrap) && T.Type.Bits >= 32 && !A.isKnown())
    return A;
  if (T.is(Kind::Wrap) && Bounds::of(T.Type).contains(A.Is.range()) &&
      A.isKnown())
    return A;
  uint64_t How = 1;
  for (unsigned Part : std::initializer_list<unsigned>{
           llvm::to_underlying(T.K), llvm::to_underlying(T.Operator),
           llvm::to_underlying(T.Type.K), T.Type.Bits,
           llvm::to_underlying(T.Source.K), T.Source.Bits})
    How = How << 8 | Part;
  if (Worst != Precision::Known) {
    bool Differs =
        A.Is.Table || B.Is.Table || (IsAcrossBlocks && T.varies(ByBlock));
    return {Differs ? Precision::Loose : Worst, scramble(How, A.Is, B.Is)};
  }
  return {Worst, Tables.apply(How, A.Is, B.Is, [&](int64_t X, int64_t Y) {
            Wide Result =
                combineBounds(T, [&](const Term *Part) {
                  return Bounds::exactly(Part == T.Operands.front() ? X : Y);
                }).Min;
            // A `size_t` that has wrapped stays huge.
            return static_cast<int64_t>(
                T.is(Kind::Wrap) && Result > INT64_MAX ? Result >> 2 : Result);
          })};
}

LaneValue LaneEvaluator::choice(const Term &T, const Iteration *In) {
  LaneTruth If = truthOf(T.isTruth() ? &T : T.Operands[0], In);
  auto Arm = [&](unsigned Index) {
    return T.isTruth() ? LaneValue{Precision::Known, {Index == 1}}
                       : valueOf(T.Operands[Index], In);
  };
  if (If.Sure == Tables.All || If.Possible.none())
    return Arm(If.Possible.none() ? 2 : 1);
  LaneValue Then = Arm(1), Else = Arm(2);
  Precision Worst = std::max(Then.K, Else.K);
  if (Worst == Precision::Unknown)
    return {};
  if (If.Sure == If.Possible)
    return {Worst, Tables.tabulate([&](ThreadId Thread) {
              return (If.Sure[Thread] ? Then : Else).Is.in(Thread);
            })};
  // With the same choice in all threads, the arms may differ in their bases.
  const Term *Condition = T.isTruth() ? &T : T.Operands[0];
  if (Condition->varies(IsAcrossBlocks ? ~0U : ~unsigned{ByBlock}) ||
      Then.Is.Table != Else.Is.Table)
    return {};
  Lanes Either = scramble(extendKey(Condition->Id, In ? In->Key : 0),
                          {Then.Is.Base}, {Else.Is.Base});
  return {std::max(Worst, Precision::Generic), {Either.Base, Then.Is.Table}};
}

LaneValue LaneEvaluator::compute(const Term &T, const Iteration *In) {
  if (T.is(Kind::Variable))
    return variable(T, In);
  if (T.is(Kind::Select) || T.isTruth())
    return choice(T, In);
  if (!T.is(Kind::Sum) && !T.is(Kind::Product))
    return operation(T, In);
  LaneValue All{Precision::Known,
                {T.is(Kind::Sum) ? static_cast<int64_t>(T.Number) : 1}};
  // Each made-up factor takes six bits of a product, and the rest would
  // collide.
  constexpr unsigned MaxMadeUp = 5;
  unsigned MadeUp = 0;
  for (auto [Index, Each] : llvm::enumerate(T.Operands)) {
    LaneValue Part = valueOf(Each, In);
    if (T.is(Kind::Product) && Part.isKnown() &&
        Part.Is.range() == Bounds::exactly(0))
      return Part;
    All.K = std::max(All.K, Part.K);
    if (T.is(Kind::Product) && !Part.isKnown() && ++MadeUp > MaxMadeUp)
      All.K = Precision::Unknown;
    if (All.K == Precision::Unknown)
      continue;
    if (T.is(Kind::Sum))
      All.Is = Tables.add(All.Is, Part.Is, T.Factors[Index]);
    else if (!All.Is.Table || !Part.Is.Table)
      All.Is = All.Is.Table ? Tables.add({}, All.Is, Part.Is.Base)
                            : Tables.add({}, Part.Is, All.Is.Base);
    else
      All.Is = Tables.apply(1, All.Is, Part.Is, [](uint64_t X, uint64_t Y) {
        return static_cast<int64_t>(X * Y);
      });
  }
  return All;
}

LaneValue LaneEvaluator::valueOf(const Term *T, const Iteration *In) {
  if (T->isConstant())
    return {Precision::Known, {static_cast<int64_t>(T->Number)}};
  In = iterationFor(In, T->Newest);
  if (auto Known = Values.find({T, In}); Known != Values.end())
    return Known->second;
  LaneValue Result = compute(*T, In);
  if (!Result.isKnown() && T->Varies == 0)
    if (Bounds Fixed = Solver.boundsOf(Under.Path, T); Fixed.isPoint())
      Result = {Precision::Known, {static_cast<int64_t>(Fixed.Min)}};
  return Values[{T, In}] = Result;
}

LaneValue LaneEvaluator::addressOf(const ThreadEvent &Access,
                                   const Iteration *In) {
  LaneValue Offset = valueOf(Access.Offset, In);
  const Term *Base = Access.Buffer->Base;
  if (!Base || Base->Newest <= Kernel.FirstId)
    return Offset;
  LaneValue Start = valueOf(Base, In);
  return {std::max(Offset.K, Start.K), Tables.add(Offset.Is, Start.Is)};
}

LaneTruth LaneEvaluator::truthOf(const Term *T, const Iteration *In) {
  auto Everywhere = [&](bool Holds) {
    return Holds ? LaneTruth{Tables.All, Tables.All} : LaneTruth();
  };
  if (T->isConstant())
    return Everywhere(T->Number != 0);
  LaneTruth Result = Everywhere(true);
  if (T->is(Kind::Not)) {
    LaneTruth Inner = truthOf(T->Operands[0], In);
    Result = {Tables.All & ~Inner.Possible, Tables.All & ~Inner.Sure};
  } else if (T->is(Kind::All)) {
    for (const Term *Each : T->Operands) {
      LaneTruth Part = truthOf(Each, In);
      Result = {Result.Sure & Part.Sure, Result.Possible & Part.Possible};
    }
  } else if (LaneValue Own = valueOf(T->Operands[0], In); Own.isKnown()) {
    Result.Sure = Result.Possible = Tables.within(Own.Is, T->limits());
  } else {
    Result.Sure.reset();
  }
  if (Result.Sure != Result.Possible && T->Varies == 0)
    if (std::optional<bool> Holds = Solver.decide(Under.Path, T))
      return Everywhere(*Holds);
  return Result;
}

const Term *LaneEvaluator::conditionOf(const Assumption &Guard) {
  if (const Term *New = Guard.Introduces)
    return New->Variable->K == VariableKind::Iteration
               ? New->Variable->Constraint
           : New->varies(ByBlock) ? Guard.Holds
                                  : nullptr;
  // What follows from the others; and an assertion on what is not known.
  bool IsAssertion = Guard.K == Assumption::Kind::Check && !Guard.MayGuard &&
                     Guard.Test && Guard.Holds->varies(Unclear | ByData);
  return Guard.K == Assumption::Kind::Given || IsAssertion ? nullptr
                                                           : Guard.Holds;
}

const LaneTruth &LaneEvaluator::reach(PathCondition Path, const Iteration *In) {
  if (Truths.empty())
    Truths.push_back({Tables.All, Tables.All});
  // A kernel's path may be longer than the stack would bear.
  SmallVector<std::pair<PathCondition, const Iteration *>> New;
  const LaneTruth *Known = nullptr;
  for (; !Known && lengthOf(Path) > lengthOf(Kernel.Run->Path);
       Path = Path->Previous) {
    In = iterationFor(In, Path->LastId);
    Known = Paths.lookup({Path, In});
    if (!Known)
      New.emplace_back(Path, In);
  }
  Known = Known ? Known : &Truths.front();
  for (auto [Guard, Own] : llvm::reverse(New)) {
    if (const Term *Holds =
            Known->Possible.any() ? conditionOf(*Guard) : nullptr) {
      LaneTruth Part = truthOf(Holds, Own);
      Known = &Truths.emplace_back(
          LaneTruth{Known->Sure & Part.Sure, Known->Possible & Part.Possible});
    }
    Paths[{Guard, Own}] = Known;
  }
  return *Known;
}

} // namespace culint
