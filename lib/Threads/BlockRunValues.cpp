// What each instruction makes of forms.

#include "Threads/BlockRun.h"

namespace culint {

using Kind = Form::Kind;

Form BlockRun::newObject(Storage New) {
  if (Outer.size() == FirstOwn)
    return {};
  Outer.push_back(New);
  return Form::address(Outer.size() - 1);
}

std::vector<Form> BlockRun::bindArguments(const Body &Kernel) {
  for (unsigned Axis = 0; Axis != 3; ++Axis) {
    int64_t Known = Given.Grid[Axis];
    int64_t Most = Known != 0 ? Known : Axis == 0 ? INT32_MAX : UINT16_MAX;
    BlockIndex[Axis] = Known == 1
                           ? Form::constant(0)
                           : Numbers.unknown({0, Most - 1}, true, Known != 0);
    GridSize[Axis] =
        Known != 0 ? Form::constant(Known) : Numbers.unknown({1, Most}, true);
  }
  std::vector<Form> Arguments(Kernel.Parameters.size());
  for (const Instruction &I : Kernel.Instructions) {
    if (I.Op != Opcode::Parameter)
      continue;
    Form &Passed = Arguments[I.Number] = Numbers.unknown();
    if (I.Size == 0)
      continue;
    Own.push_back({{.In = Memory::DeviceStack}});
    Form Address = Form::address(FirstOwn + Own.size() - 1);
    overwrite(Address, I.Size, std::exchange(Passed, Address));
  }
  for (const KernelLaunch::Part &Each : Given.Arguments) {
    Form Known = Form::constant(Each.SameAsAxis ? Terms.Shape[*Each.SameAsAxis]
                                                : Each.Number);
    if (Each.Allocator)
      Known = Numbers.add(
          newObject({{Memory::Device, Each.Allocator, Each.Allocated}})
              .plus(Each.Number),
          Numbers.unknown(), Each.Stride);
    if (Each.Parameter >= Arguments.size())
      continue;
    if (Form &Passed = Arguments[Each.Parameter]; Each.Size != 0)
      overwrite(Passed.plus(Each.Offset), Each.Size, Known);
    else if (!Passed.Base)
      Passed = Known;
  }
  return Arguments;
}

Form BlockRun::coordinate(Coordinate Which, unsigned Axis) {
  switch (Which) {
  case Coordinate::ThreadIndex:
    return Form::exact(Terms.index(Axis));
  case Coordinate::BlockIndex:
    return BlockIndex[Axis];
  case Coordinate::BlockSize:
    return Form::constant(Terms.Shape[Axis]);
  case Coordinate::GridSize:
    return GridSize[Axis];
  default:
    return Form::constant(WarpSize);
  }
}

Form BlockRun::addressOfSymbol(const KernelCode::Target &Named) {
  const Symbol *S = Named.Is.S;
  if (!S)
    return {};
  bool IsShared = S->In == Space::Shared, IsDynamic = IsShared && !S->IsDefined;
  auto [It, IsNew] = Symbols.try_emplace(IsDynamic ? nullptr : S);
  if (IsNew)
    It->second = newObject({{IsShared ? Memory::Shared : Memory::DeviceStatic,
                             S->Spelling, S->Where,
                             IsDynamic ? Given.SharedBytes : S->Bytes},
                            Named.Code,
                            Named.Tells})
                     .Base;
  return It->second ? Form::address(It->second) : Form();
}

/// \p Value in a form that arithmetic takes.
Form BlockRun::number(const Form &Value) {
  if (!Value.is(Kind::Truth))
    return Value;
  if (!Value.Holds->IsUniform)
    return {};
  return Numbers.derived(
      {}, Form::constant(reinterpret_cast<intptr_t>(Value.Holds)),
      Form::constant(0), {0, 1});
}

Form BlockRun::truth(const Presence *Holds) {
  if (!Holds->If)
    return Holds->IsUniform
               ? Form::constant(Holds == Sets.All)
               : Form::exact(Terms.blend(Holds->Threads, {1}, {0}));
  Form Result = Form::of(Kind::Truth);
  Result.Holds = Holds;
  return Result;
}

Form BlockRun::compare(BinaryOperator Operator, Form A, Form B,
                       IntegerType Type) {
  using enum BinaryOperator;
  bool IsEquality = Operator <= NotEqual;
  const Presence *Holds = nullptr;
  if (IsEquality && B == Form::constant(0)) {
    Holds = Sets.without(Sets.All, Sets.whereNotZero(A));
  } else if (Type.Bits == 0) {
    Holds = Sets.compare(
        Numbers.derived({Derivation::OnFloats, static_cast<uint32_t>(Operator)},
                        A, B),
        IsEquality);
  } else {
    Form Difference = Numbers.compute(Subtract, number(A), number(B), Type);
    // A limit of UINT_MAX is no negative number.
    if (!IsEquality && !Type.IsSigned && Type.Bits < 64)
      Difference = Numbers.add(Numbers.convert(number(A), Type),
                               Numbers.convert(number(B), Type), -1);
    Holds = Sets.compare(Difference.Base           ? Form()
                         : Operator == LessOrEqual ? Difference.plus(-1)
                                                   : Difference,
                         IsEquality);
  }
  return truth(Operator == NotEqual ? Sets.without(Sets.All, Holds) : Holds);
}

uint16_t BlockRun::addOrigin(const Origin &New) {
  if (Origins.size() > UINT16_MAX)
    return 0;
  Origins.push_back(New);
  return Origins.size() - 1;
}

void BlockRun::use(const Form &Value) {
  if (Value.Origin > Polled && Origins[Value.Origin].Shuffle)
    for (ThreadObserver *Observer : Observers)
      Observer->onShuffleUsed(*this, Origins[Value.Origin]);
}

/// \p Value once it is in a variable.
Form BlockRun::kept(Form Value) {
  if (Value.is(Kind::Unset))
    return {};
  if (Value.Origin > Polled)
    Origins[Value.Origin].IsKept = true;
  return Value;
}

Form BlockRun::binary(const Instruction &I, const Form &A, const Form &B) {
  using enum BinaryOperator;
  auto Operator = static_cast<BinaryOperator>(I.Number);
  IntegerType Type = IntegerType::of(I);
  use(A);
  use(B);
  Form Result;
  if (Type.Bits == 0) {
    auto Plain = [&](const Form &F) {
      return F.is(Kind::Literal) ? Form::constant(0) : number(F);
    };
    // What two literals make is not known, but is no condition of the inputs.
    if (A.is(Kind::Literal) && B.is(Kind::Literal))
      return Operator < Equal ? A : Form();
    Result =
        Operator < Equal
            ? Numbers.derived(
                  {Derivation::OnFloats, static_cast<uint32_t>(I.Number)},
                  Plain(A), Plain(B))
            : compare(Operator, Plain(A),
                      B.is(Kind::Literal) ? Form::constant(1) : Plain(B), Type);
  } else if (A.isExact() && B.isExact()) {
    Result = Form::exact(Terms.compute(Operator, A.Known, B.Known, Type));
  } else if (Operator >= Equal) {
    Result = compare(Operator, A, B, Type);
  } else if ((Operator == And || Operator == Or) &&
             Interval{0, 1}.contains(A.range()) &&
             Interval{0, 1}.contains(B.range())) {
    const Presence *X = Sets.whereNotZero(A), *Y = Sets.whereNotZero(B);
    Result = truth(Operator == And ? Sets.both(X, Y) : Sets.either(X, Y));
  } else {
    Result = Numbers.compute(Operator, number(A), number(B), Type);
    for (const Form *Each : {&A, &B})
      if (Each->Base && Result.Base != Each->Base) {
        storage(Each->Base).IsInspected = true;
        lose(*Each);
      }
  }

  Result.Origin = A.Origin == Polled || B.Origin == Polled ? Polled : 0;
  bool Scales = Operator == Multiply || Operator == ShiftLeft;
  if (Type.Bits != 32 || Result.Origin != 0 || Result.isConstant() ||
      !(Scales || Operator == Add || Operator == Subtract))
    return Result;
  auto ProductIn = [&](const Form &F) {
    return F.Origin != 0 && !Origins[F.Origin].Shuffle ? &Origins[F.Origin]
                                                       : nullptr;
  };
  const Origin *Part = ProductIn(A), *Other = ProductIn(B);
  if (!Part || (Other && (Part->IsKept || A.isExact())))
    Part = Other;
  if (Scales && Top->IsProjectCode &&
      (Part || ((A.dependsOnIndex() || B.dependsOnIndex()) &&
                A.is(Kind::Affine) && B.is(Kind::Affine))))
    Result.Origin = addOrigin({.At = here(), .IsSigned = I.isSigned()});
  else if (Part && Part->IsSigned == I.isSigned())
    Result.Origin = Part == Other ? B.Origin : A.Origin;
  else if (Part)
    Result.Origin = addOrigin(
        {.At = Part->At, .IsSigned = I.isSigned(), .IsKept = Part->IsKept});
  return Result;
}

Form BlockRun::convert(const Instruction &I, const Form &A) {
  ScalarType From = Top->Code.body().typeOf(I.A);
  unsigned Bits = From.isFloat() ? 0 : I.Type.integerBits();
  if (A.is(Kind::Literal) || (From.isFloat() && I.Type.isFloat()) ||
      (A.is(Kind::Truth) && Bits != 0))
    return A;
  Form Result = Bits == 0 ? Numbers.derived({Derivation::InexactConversion},
                                            number(A), Form::constant(0))
                          : Numbers.convert(A, IntegerType::of(I));
  Result.Origin = A.Origin;
  if (A.Origin <= Polled || Origins[A.Origin].Shuffle)
    return Result;
  Origin Product = Origins[A.Origin];
  if (Bits == 64)
    for (ThreadObserver *Observer : Observers)
      Observer->onWidened(*this, A, Product, /*IsSubscript=*/false);
  if (Bits != 32)
    Result.Origin = 0;
  else if (std::exchange(Product.IsSigned, I.isSigned()) != I.isSigned())
    Result.Origin = addOrigin(Product);
  return Result;
}

Form BlockRun::element(const Instruction &I, const Form &Base,
                       const Form &Index) {
  use(Index);
  if (Index.Origin > Polled && !Origins[Index.Origin].Shuffle)
    for (ThreadObserver *Observer : Observers)
      Observer->onWidened(*this, Index, Origins[Index.Origin],
                          /*IsSubscript=*/true);
  if (I.Size != 0 && storage(Base.Base).In == Memory::Shared)
    checkFit(Index, I.Size - 1);
  Form Result = Numbers.add(number(Base), number(Index), I.Number);
  if (Result.Base != Base.Base)
    lose(Base);
  return Result;
}

Form BlockRun::execute(const Instruction &I, Register At) {
  using Does = MemoryAccess::Kind;
  BlockRun &Values = *this;
  const KernelCode &Code = Top->Code;
  switch (I.Op) {
  case Opcode::NewLocal:
    return Now.Locals[I.Number] = Form::of(Kind::Unset);
  case Opcode::Constant:
    return I.Type.isFloat() ? Form::of(Kind::Literal)
                            : Form::constant(I.Number);
  case Opcode::Parameter:
    return static_cast<size_t>(I.Number) < Top->Arguments.size()
               ? Top->Arguments[I.Number]
               : Form();
  case Opcode::Result:
    return Top->Result;
  case Opcode::Slot: {
    ObjectId Id = Top->FirstSlot + Code.Indices[At];
    storage(Id) = {{Memory::DeviceStack, I.Label, I.Where, I.Number}};
    overwrite(Form::address(Id), I.Number, {});
    return Form::address(Id);
  }
  case Opcode::Global:
  case Opcode::Function:
    return addressOfSymbol(Code.Targets[Code.Indices[At]]);
  case Opcode::Field:
    return Values[I.A].plus(I.Number);
  case Opcode::Element:
    return element(I, Values[I.A], Values[I.B]);
  case Opcode::VirtualBase:
    lose(Values[I.A]);
    return {};
  case Opcode::Load: {
    Form Read = load(describe(I, Does::Read, I.A));
    return I.isBitField() ? Form() : Read;
  }
  case Opcode::Store:
  case Opcode::Clear: {
    MemoryAccess Write = describe(I, Does::Write, I.A);
    Write.Stored = I.Op == Opcode::Clear
                       ? Form::constant(0)
                       : Values[I.isBitField() ? NoRegister : I.B];
    store(Write);
    return {};
  }
  case Opcode::Copy:
    copy(describe(I, Does::Write, I.A), describe(I, Does::Read, I.B));
    return {};
  case Opcode::GetLocal:
    return Now.Locals[I.Number].is(Kind::Unset) ? Form() : Now.Locals[I.Number];
  case Opcode::SetLocal:
    // One with no name holds the result of a `?:`.
    return Now.Locals[I.Number] = I.Label ? kept(Values[I.A]) : Values[I.A];
  case Opcode::Binary:
    return binary(I, Values[I.A], Values[I.B]);
  case Opcode::Convert:
    return convert(I, Values[I.A]);
  case Opcode::Call:
    return call(I, &Code.Targets[Code.Indices[At]]);
  case Opcode::CallIndirect:
  case Opcode::CallVirtual:
    return call(I, nullptr);
  case Opcode::Asm:
    runAsm(I, Code.Indices[At]);
    return {};
  case Opcode::Return:
    return Now.Locals.back() = Values[I.A];
  default:
    return {};
  }
}

} // namespace culint
