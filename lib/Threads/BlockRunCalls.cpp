// Calls, and what the functions with a ThreadRole do.

#include "Threads/BlockRun.h"

namespace culint {

using Kind = Form::Kind;
using Does = MemoryAccess::Kind;

/// What the object of a cooperative group holds if it is the whole block.
static constexpr int64_t WholeBlock = 0x626c6f63;

void BlockRun::synchronise(Barrier Kind) {
  for (ThreadObserver *Observer : Observers)
    Observer->onBarrier(*this, Kind);
}

Form BlockRun::call(const Instruction &I, const KernelCode::Target *Callee) {
  SmallVector<Form, 8> Arguments;
  for (const Argument &Each : Top->Code.body().argumentsOf(I))
    Arguments.push_back((*this)[Each.Value]);
  if (Callee && Callee->Role)
    return callLibrary(I, Callee->Is.S, *Callee->Role, Arguments);
  const KernelCode *Code =
      Callee ? Callee->Code : storage((*this)[I.A].Base).Function;
  return Code && mayEnter(*Code)
             ? enter(*Code, Arguments, (*this)[I.B])
             : callLibrary(I, nullptr, ThreadRole::MayWait, Arguments);
}

Form BlockRun::callUnfollowed(const Instruction &I, ArrayRef<Form> Arguments,
                              bool IsPure) {
  Form Result =
      IsPure && !Arguments.empty()
          ? Form::constant(reinterpret_cast<intptr_t>(I.Label.str().data()))
          : Form();
  for (auto [Passed, Value] :
       llvm::zip_equal(Top->Code.body().argumentsOf(I), Arguments)) {
    use(Value);
    Form Input = Value.is(Kind::Literal) ? Form::constant(0) : number(Value);
    if (uint32_t Size = Passed.ObjectSize + Passed.ReferentSize) {
      std::optional<ThreadStack::Place> From = placeOf(Value, Size);
      Input = From ? number(Now.Memory.read(*From, Numbers)) : Form();
    } else if (Passed.PointeeSize != 0) {
      Input = {};
    }
    Result = Numbers.derived({}, Result, Input);
    if (Value.Base && !Passed.PointsToConst && Passed.ObjectSize == 0)
      forget(Value);
  }
  if (I.B == NoRegister)
    return Result;
  forget((*this)[I.B]);
  return {};
}

/// `__half` and its like are read and written whole, through references.
Form BlockRun::callNumber(const Instruction &I, ArrayRef<Form> Arguments) {
  ArrayRef<Argument> Passed = Top->Code.body().argumentsOf(I);
  auto Whole = [&](size_t Index, Does K) {
    uint32_t Size = Passed[Index].ReferentSize;
    return MemoryAccess{K, Arguments[Index], Size,
                        llvm::isPowerOf2_32(Size) ? Size : 1};
  };
  Form Value = Form::of(Kind::Literal);
  for (size_t Index = 0; Index != Passed.size(); ++Index) {
    bool IsObject = Index == 0 && !Passed[0].PointsToConst;
    if (!IsObject)
      Value = Passed[Index].ReferentSize != 0 ? load(Whole(Index, Does::Read))
                                              : Arguments[Index];
  }
  Value = Value.is(Kind::Data) || Value.is(Kind::Literal) ? Value : Form();
  if (Passed.empty() || Passed[0].PointsToConst)
    return Value;
  // A constructor's object has no size here.
  if (Passed[0].ReferentSize == 0) {
    forget(Arguments[0]);
    return {};
  }
  MemoryAccess Write = Whole(0, Does::Write);
  Write.Stored = Value;
  store(Write);
  return Arguments[0];
}

Form BlockRun::callWarp(Name Function, ThreadRole Role,
                        ArrayRef<Form> Arguments) {
  auto At = [&](size_t Index) {
    return Index < Arguments.size() ? number(Arguments[Index]) : Form();
  };
  auto *Made = new (Arena) WarpCall{Function, Role, At(0), At(2), At(3)};
  for (ThreadObserver *Observer : Observers)
    Observer->onWarpCall(*this, *Made);
  synchronise(Barrier::Warp);
  Form Result;
  if (Role != ThreadRole::WarpMasked)
    Result.Origin = addOrigin({here(), Made, Now.Threads});
  return Result;
}

Form BlockRun::extreme(bool IsMinimum, const Form &A, const Form &B) {
  Interval X = A.range(), Y = B.range();
  // Whether they are signed is not known, and matters only below zero.
  if (!A.is(Kind::Affine) || !B.is(Kind::Affine) ||
      std::max(X.Most, Y.Most) < 0)
    return Numbers.derived({}, A, B);
  if (A.Uniform == B.Uniform) {
    Exact IsLess = Terms.compute(BinaryOperator::Less, A.Known, B.Known, {});
    const ThreadMask *Threads = Terms.whereNotZero(IsLess);
    return Form::exact(IsMinimum ? Terms.blend(Threads, A.Known, B.Known)
                                 : Terms.blend(Threads, B.Known, A.Known),
                       A.Uniform);
  }
  if (X.Most <= Y.Least || Y.Most <= X.Least)
    return (X.Most <= Y.Least) == IsMinimum ? A : B;
  return Numbers.derived(
      {Derivation::Extreme, IsMinimum}, A, B,
      IsMinimum
          ? Interval{std::min(X.Least, Y.Least), std::min(X.Most, Y.Most)}
          : Interval{std::max(X.Least, Y.Least), std::max(X.Most, Y.Most)});
}

Form BlockRun::callGroup(const Instruction &I, ThreadRole Role,
                         int64_t TileSize, const Form &Group) {
  using enum ThreadRole;
  std::optional<ThreadStack::Place> Mark = placeOf(Group, sizeof(uint32_t));
  bool IsBlock =
      Mark && Now.Memory.read(*Mark, Numbers) == Form::constant(WholeBlock);
  Form Rank = Form::exact(Terms.rank()), Count = Form::constant(Terms.Count);
  auto InTile = [&](BinaryOperator Operator, const Form &Value) {
    return TileSize == 0
               ? Form()
               : Numbers.compute(Operator, Value, Form::constant(TileSize), {});
  };
  Form Result = (*this)[I.B];
  forget(Result);
  switch (Role) {
  case ThisBlock:
    overwrite(Result, sizeof(uint32_t), Form::constant(WholeBlock));
    return {};
  case Partitions:
    HasNestedTiles |= !IsBlock;
    return {};
  case GroupBarrier:
    synchronise(IsBlock ? Barrier::Block : Barrier::Unknown);
    return {};
  case BlockRank:
  case GroupRank:
    return IsBlock || Role == BlockRank ? Rank : Form();
  case BlockThreads:
  case GroupThreads:
    return IsBlock || Role == BlockThreads ? Count : Form();
  case GridRank:
    return Numbers.add(
        Rank,
        Numbers.derived({}, BlockIndex[0], BlockIndex[1], {0, Interval::Far}),
        Terms.Count);
  case TileRank:
    return InTile(BinaryOperator::Remainder, Rank);
  case TileThreads:
    return TileSize != 0 ? Form::constant(TileSize) : Form();
  case TileNumber:
  case TileCount:
    return HasNestedTiles
               ? Form()
               : InTile(BinaryOperator::Divide,
                        Role == TileNumber ? Rank : Count.plus(TileSize - 1));
  default:
    for (unsigned Axis = 0; Axis != 3; ++Axis)
      overwrite(Result.plus(Axis * sizeof(uint32_t)), sizeof(uint32_t),
                coordinate(Role == BlockThreadIndex  ? Coordinate::ThreadIndex
                           : Role == BlockGroupIndex ? Coordinate::BlockIndex
                                                     : Coordinate::BlockSize,
                           Axis));
    return {};
  }
}

Form BlockRun::callLibrary(const Instruction &I, const Symbol *Callee,
                           ThreadRole Role, ArrayRef<Form> Arguments) {
  using enum ThreadRole;
  ArrayRef<Argument> Passed = Top->Code.body().argumentsOf(I);
  auto At = [&](size_t Index) {
    return Index < Arguments.size() ? Arguments[Index] : Form();
  };
  auto Through = [&](Does K) {
    uint32_t Size = Passed.empty() ? 0 : Passed[0].PointeeSize;
    return MemoryAccess{K, At(0), Size, llvm::isPowerOf2_32(Size) ? Size : 1};
  };
  if (Role >= ThisBlock)
    return callGroup(I, Role, Callee->MostThreads, At(0));
  switch (Role) {
  case Identity:
    return At(0);
  case Minimum:
  case Maximum:
    use(At(0));
    use(At(1));
    if (Arguments.size() == 2 && I.B == NoRegister && !At(0).Base)
      return extreme(Role == Minimum, number(At(0)), number(At(1)));
    break;
  case Multiplies:
    return Numbers.compute(BinaryOperator::Multiply, number(At(0)),
                           number(At(1)), {32, true});
  case Traps:
    Now.Threads = Sets.None;
    return {};
  case Loads: {
    MemoryAccess Read = Through(Does::Read);
    Form Value = load(Read);
    if (I.B != NoRegister)
      overwrite((*this)[I.B], Read.Size, Value);
    return Value;
  }
  case Stores:
  case Atomic:
    store(Through(Role == Stores ? Does::Write : Does::Atomic));
    callUnfollowed(I, Arguments, /*IsPure=*/false);
    return polled();
  case Copies:
    if (!At(2).isConstant() || !llvm::isUInt<16>(At(2).Known.Constant))
      break;
    copy({Does::Write, At(0), static_cast<uint32_t>(At(2).Known.Constant)},
         {Does::Read, At(1), static_cast<uint32_t>(At(2).Known.Constant)});
    return At(0);
  case Number:
    return callNumber(I, Arguments);
  case BlockBarrier:
    synchronise(Barrier::Block);
    return Numbers.unknown({0, Terms.Count});
  case MayWait:
  case WarpWide:
    synchronise(Role == MayWait ? Barrier::Unknown : Barrier::Warp);
    break;
  case Harmless:
  case Pure:
    break;
  default:
    return callWarp(Callee->Spelling, Role, Arguments);
  }
  return callUnfollowed(I, Arguments, Role == Pure);
}

} // namespace culint
