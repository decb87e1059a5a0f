// What the functions in KnownFunctions.h do to the abstract memory.

#include "Program/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Value::Kind;

static constexpr int64_t PointerSize = sizeof(void *);

static int64_t byteCount(const Value &Size) {
  std::optional<int64_t> Bytes = Size.asInteger();
  return Bytes && *Bytes >= 0 && *Bytes < Span::Unbounded ? *Bytes
                                                          : Span::Unbounded;
}

Value Interpreter::allocate(Memory In, Name By, Value Holds) {
  if (side() == Side::Device)
    In = Memory::Device;
  Object &Block = objectHere(In);
  if (Block.Index) {
    Block.IsMany = true;
  } else {
    Block.Index = Initial.size();
    Initial.push_back(std::make_shared<Contents>(Holds));
  }
  return traced(addressOf(Block), Step::Kind::Allocated, By);
}

/// Returns \p Pointer bare, or in the iterator or smart pointer that wraps it.
Value Interpreter::give(const Value &Pointer, const Call &C) {
  if (C.Result)
    write(*C.Result, PointerSize, Pointer);
  return Pointer;
}

void Interpreter::launchIndirectly(const KnownFunction &Known, const Call &C) {
  launchEach(C[Known.First], [&](const Symbol &Kernel) {
    Call Launch;
    if (Kernel.Code.empty())
      callUnknown(C, /*IsProjectCode=*/false);
    for (const Instruction &I : Kernel.Code.Instructions) {
      if (I.Op != Opcode::Parameter)
        continue;
      Value Address =
          Known.Does == Effect::LaunchesWithArray
              ? read(Pool.offset(C[Known.Second], I.Number * PointerSize),
                     PointerSize)
              : C[Known.First + 1 + I.Number];
      Value V = I.Size != 0     ? Address
                : I.isPointer() ? read(Address, PointerSize)
                                : Value();
      Launch.Arguments.push_back({V, I.Size});
    }
    return Launch;
  });
}

Value Interpreter::callAlgorithm(Definition Algorithm, const Call &C) {
  Name Spelling = Algorithm.S->Spelling;
  for (const Override &Functor : Algorithm.S->Overrides) {
    if (static_cast<size_t>(Functor.ThisOffset) >= C.Arguments.size())
      continue;
    const Passed &Given = C.Arguments[Functor.ThisOffset];
    if (Functor.Final) {
      launchKernel(Notes.P.resolve(*Algorithm.In, Functor.Final, Side::Device),
                   Spelling, {{Given}, {}});
      continue;
    }
    Value Pointer = traced(Given.V, Step::Kind::Launched, Spelling);
    llvm::SaveAndRestore OnDevice(Top->On, Side::Device);
    for (FlowObserver *Observer : Observers)
      Observer->onIndirectCall(*this, Pointer);
  }
  return callUnknown(C, /*IsProjectCode=*/false);
}

/// A container's first word is taken to point at its elements.
void Interpreter::assignContainer(const KnownFunction &Known,
                                  const Symbol &Callee, const Call &C) {
  StringRef Shapes = Callee.Shapes.str().drop_front();
  bool IsMap = Callee.LibraryName.str().contains("map::");
  bool IsUnderstood = Shapes.empty() || Shapes.starts_with(IntegerShape) ||
                      Shapes.starts_with(ContainerShape) ||
                      Shapes.starts_with(InitialiserListShape);
  Value Block = allocate(Known.In, Callee.Spelling,
                         IsUnderstood ? Value::integer(0) : Value());
  Value Anywhere = Pool.advance(Block, Value(), Callee.ElementSize);
  if (Shapes.starts_with(ContainerShape) ||
      Shapes.starts_with(InitialiserListShape)) {
    Contents Elements = extract(read(C[1], PointerSize), Span::Unbounded);
    if (IsMap && Shapes.starts_with(InitialiserListShape)) {
      // Of each pair, only what is mapped to is kept.
      write(Anywhere, Callee.ElementSize,
            Callee.ElementSize == PointerSize ? Value::unset() : Value());
      Elements.forEachPointer([&](const Value &V) {
        if (V.is(Kind::Function))
          write(Anywhere, PointerSize, V);
      });
    } else {
      if (Known.In == Memory::Device)
        Elements.addStep({Step::Kind::Copied, here(), Callee.Spelling}, Pool);
      paste(Block, Span::Unbounded, Elements);
    }
  } else if (Shapes.starts_with("ie")) {
    paste(Anywhere, Callee.ElementSize, extract(C[2], Callee.ElementSize));
  } else if (!IsUnderstood) {
    callUnknown(C, /*IsProjectCode=*/false);
  }
  write(C[0], PointerSize, Block);
}

Value Interpreter::callContainer(const KnownFunction &Known,
                                 const Symbol &Callee, const Call &C) {
  if (Callee.ElementSize == 0)
    return callUnknown(C, /*IsProjectCode=*/false);
  Value Block = read(C[0], PointerSize);
  Value Anywhere = Pool.advance(Block, Value(), Callee.ElementSize);
  switch (Known.Does) {
  case Effect::ContainerAssign:
    assignContainer(Known, Callee, C);
    return C[0];
  case Effect::ContainerData:
    return give(Block, C);
  case Effect::ContainerElement:
    return give(Pool.advance(Block, C[1], Callee.ElementSize), C);
  case Effect::ContainerAnyElement:
    return give(Anywhere, C);
  case Effect::ContainerAppend:
    if (Callee.Shapes.str().drop_front() == "e") {
      paste(Anywhere, Callee.ElementSize, extract(C[1], Callee.ElementSize));
      return Anywhere;
    }
    [[fallthrough]];
  default:
    // It may hand out a pointer to the elements, but does not move them.
    if (C.Arguments.empty() || !C.Arguments[0].PointsToConst)
      lose(Block);
    callUnknown(C.withoutFirst(),
                /*IsProjectCode=*/false);
    return {};
  }
}

Value Interpreter::callKnown(const KnownFunction &Known, const Symbol &Callee,
                             const Call &C) {
  Value First = C[Known.First], Second = C[Known.Second];
  int64_t Size = byteCount(C[Known.Third]);
  auto OnDevice = [&](const Value &Symbol) {
    return Pool.map(Symbol, [](Value &Option) { Option.Taken = Side::Device; });
  };
  switch (Known.Does) {
  case Effect::None:
    if (C.Result)
      forget(*C.Result);
    return {};
  case Effect::Identity:
    // std::move is also an algorithm.
    return C.Arguments.size() < 3 ? First
                                  : callUnknown(C, /*IsProjectCode=*/false);
  case Effect::Unwraps:
    return C.Arguments[0].ObjectSize != 0 ||
                   Callee.LibraryName.str().ends_with("::get")
               ? read(First, PointerSize)
               : First;
  case Effect::ReturnsMemory:
    return allocate(Known.In, Callee.Spelling);
  case Effect::Allocates:
    callUnknown(C.withoutFirst(), /*IsProjectCode=*/false);
    write(First, PointerSize, allocate(Known.In, Callee.Spelling));
    return {};
  case Effect::Copies:
  case Effect::CopiesToSymbol:
  case Effect::CopiesFromSymbol: {
    Step Copy{Step::Kind::Copied, here(), Callee.Spelling};
    if (Known.Does != Effect::Copies) {
      Value &Symbol = Known.Does == Effect::CopiesToSymbol ? First : Second;
      Symbol = Pool.advance(OnDevice(Symbol), C[Known.Third + 1], 1);
    }
    if (First.is(Kind::Address) && First.Target->Variable)
      Copy.Detail = First.Target->Variable.S->Spelling;
    Contents Bytes = extract(Second, Size);
    Bytes.addStep(Copy, Pool);
    paste(First, Size, Bytes);
    return Callee.LibraryName.str().starts_with("cu") ? Value() : First;
  }
  case Effect::Fills:
    write(First, Size, Second.isNull() ? Second : Value());
    return {};
  case Effect::MapsAddress:
    write(First, PointerSize, OnDevice(Second));
    return {};
  case Effect::ConvertsAddress:
    return convertAddress(First, Known.In, Callee.Spelling);
  case Effect::TestsAddress:
    return testAddress(First, Known.In);
  case Effect::Atomic:
    write(First, PointerSize, Value());
    return {};
  case Effect::LaunchesWithArray:
  case Effect::LaunchesWithArguments:
    launchIndirectly(Known, C);
    return {};
  default:
    return callContainer(Known, Callee, C);
  }
}

} // namespace culint
