// What the functions in KnownFunctions.h do to the abstract memory.

#include "Program/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Value::Kind;

static int64_t byteCount(const Value &Size) {
  std::optional<int64_t> Bytes = Size.asInteger();
  return Bytes && *Bytes >= 0 && *Bytes < Span::Unbounded ? *Bytes
                                                          : Span::Unbounded;
}

/// Of what an atomic function changes.
static int64_t targetSize(const Call &C) {
  uint32_t Size = C.Arguments.empty() ? 0 : C.Arguments[0].PointeeSize;
  return Size != 0 ? Size : sizeof(int);
}

Value Interpreter::allocate(Memory In, Name By, const Value &Bytes,
                            Value Holds) {
  if (side() == Side::Device)
    In = Memory::DeviceHeap;
  Object &Block = objectHere(In);
  Block.Bytes = Bytes;
  if (Block.Index) {
    Block.IsMany = true;
    Block.HasTwins |= !std::exchange(Block.IsFreed, false);
    Now.Order.retire(Block);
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

void Interpreter::launchIndirectly(const KnownFunction &Known,
                                   const Symbol &Callee, const Call &C) {
  // The Ex forms take a cudaLaunchConfig_t first.
  Launch How = Known.First == 0
                   ? configuration(C[1], C[2], C[4])
                   : configuration(C[0], Pool.offset(C[0], ConfigBlock),
                                   read(Pool.offset(C[0], ConfigSharedBytes),
                                        sizeof(size_t)));
  How.MayBeCooperative = Known.IsCooperative;
  How.MayRecordEvent = Known.First != 0;
  How.Stream = streamHandle(
      Known.First == 0 ? C[5]
                       : read(Pool.offset(C[0], ConfigStream), PointerSize),
      Callee.LibraryName);
  launchEach(C[Known.First], How, [&](const Symbol &Kernel) {
    Call Given;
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
      Value V = I.Size != 0 ? Address : read(Address, PointerSize);
      // The width of a number is not recorded.
      if (I.Size == 0 && !I.isPointer() && !V.is(Kind::Integer))
        V = read(Address, sizeof(int));
      Given.Arguments.push_back({V, I.Size});
    }
    return Given;
  });
}

/// The library function \p By launches a kernel of its own that calls \p
/// Function.
void Interpreter::callOnDevice(const Value &Function, Name By) {
  Value Pointer = traced(Function, Step::Kind::Launched, By);
  llvm::SaveAndRestore OnDevice(Top->On, Side::Device);
  for (FlowObserver *Observer : Observers)
    Observer->onIndirectCall(*this, Pointer);
}

Value Interpreter::callAlgorithm(Definition Algorithm, const Call &C) {
  Name Spelling = Algorithm.S->Spelling;
  for (const Override &Functor : Algorithm.S->Overrides) {
    if (static_cast<size_t>(Functor.ThisOffset) >= C.Arguments.size())
      continue;
    const Passed &Given = C.Arguments[Functor.ThisOffset];
    if (Functor.Final) {
      launchKernel({.Spelling = Spelling,
                    .Kernel = Notes.P.resolve(*Algorithm.In, Functor.Final,
                                              Side::Device),
                    .MayBeCooperative = true},
                   {{Given}, {}});
      continue;
    }
    callOnDevice(Given.V, Spelling);
  }
  return callUnknown(C, /*IsProjectCode=*/false);
}

static Value onDevice(const Value &Symbol, ValuePool &Pool) {
  return Pool.map(Symbol, [](Value &Option) { Option.Taken = Side::Device; });
}

std::pair<Value, Value> Interpreter::endsOfCopy(const KnownFunction &Known,
                                                const Call &C) {
  Value To = C[Known.First], From = C[Known.Second];
  if (Known.Does != Effect::Copies) {
    Value &Symbol = Known.Does == Effect::CopiesToSymbol ? To : From;
    Symbol = Pool.advance(onDevice(Symbol, Pool), C[Known.Third + 1], 1);
  }
  return {To, From};
}

void Interpreter::copy(const KnownFunction &Known, const Symbol &Callee,
                       const Call &C) {
  auto [To, From] = endsOfCopy(Known, C);
  if (Known.isPlainC()) {
    accessed(To, Callee.Spelling);
    accessed(From, Callee.Spelling);
    noteUse(To, 1, Use::Write);
  }
  Step Copy{Step::Kind::Copied, here(), Callee.Spelling};
  if (To.is(Kind::Address) && To.Target->Variable)
    Copy.Detail = To.Target->Variable.S->Spelling;
  int64_t Size = Known.IsPitched ? Span::Unbounded : byteCount(C[Known.Third]);
  Contents Bytes = Known.IsPitched ? Contents() : extract(From, Size);
  Bytes.addStep(Copy, Pool);
  paste(To, Size, Bytes);
}

/// Unpacks the parameters, so that it is one more copy to all who look.
Value Interpreter::copyVolume(const Symbol &Callee, const Call &C) {
  static constexpr KnownFunction Unpacked = {
      "cudaMemcpy3D", Effect::Copies, 0, 1, 2, {}, 3, true};
  const CopyParameters &At = *findStreamFunction(Callee.LibraryName).Parameters;
  auto Member = [&](int64_t Offset, int64_t Size) {
    return Passed{read(Pool.offset(C[0], Offset), Size)};
  };
  Call Plain{{Member(At.To.Pointer, PointerSize),
              Member(At.From.Pointer, PointerSize),
              {},
              Member(At.Kind, sizeof(int))},
             {}};
  for (FlowObserver *Observer : Observers)
    Observer->onKnownCall(*this, Unpacked, Callee, Plain);
  copy(Unpacked, Callee, Plain);
  return {};
}

Value Interpreter::callKnown(const KnownFunction &Known, const Symbol &Callee,
                             const Call &C) {
  Value First = C[Known.First], Second = C[Known.Second];
  switch (Known.Does) {
  case Effect::Classifies:
  case Effect::Registers:
    for (const Value &Option : First.options())
      if (Option.is(Kind::Address) && Known.Does == Effect::Registers)
        Option.Target->MayBeRegistered = true;
      else if (Option.is(Kind::Address))
        Option.Target->In = Memory::Unknown;
    return Known.Does == Effect::Registers
               ? Value()
               : callUnknown(C, /*IsProjectCode=*/false);
  case Effect::SetsCallback:
    callOnDevice(read(First, PointerSize), Callee.Spelling);
    return callUnknown(C, /*IsProjectCode=*/false);
  case Effect::Wraps:
    callUnknown(C.withoutFirst(), /*IsProjectCode=*/false);
    return Callee.Shapes.str().starts_with(ReferenceShape) ? Value()
                                                           : give(First, C);
  case Effect::Frees:
    if (First.is(Kind::Address))
      First.Target->IsFreed = true;
    return {};
  case Effect::ConfiguresKernel:
  case Effect::SynchronisesGrid:
  case Effect::TestsGrid:
  case Effect::None:
    if (C.Result)
      forget(*C.Result);
    return {};
  case Effect::Identity:
    return isIdentityCall(C.Arguments.size())
               ? First
               : callUnknown(C, /*IsProjectCode=*/false);
  case Effect::UnwrapsAny:
    if (C.Arguments[0].ObjectSize == 0)
      return First;
    [[fallthrough]];
  case Effect::Unwraps:
    return give(read(First, PointerSize), C);
  case Effect::ReturnsMemory:
    return allocate(Known.In, Callee.Spelling, C[Known.Third],
                    Known.IsZeroed ? Value::integer(0) : Value::unset());
  case Effect::Allocates: {
    // What follows the pointer in a cudaPitchedPtr is filled too.
    if (Known.Third >= C.Arguments.size())
      forget(First);
    Value Block = allocate(Known.In, Callee.Spelling, C[Known.Third]);
    write(accessed(First, Callee.Spelling), PointerSize, Block);
    if (Value Pitch; Known.Second != 0) {
      Block.Target->HasPitch = true;
      Pitch.Stride = Value::Pitch;
      write(Second, sizeof(size_t), Pitch);
    }
    return {};
  }
  case Effect::Copies:
  case Effect::CopiesToSymbol:
  case Effect::CopiesFromSymbol:
    copy(Known, Callee, C);
    return Known.isPlainC() ? First : Value();
  case Effect::Fills:
    if (Known.isPlainC())
      noteUse(First, 1, Use::Write);
    write(Known.isPlainC() ? accessed(First, Callee.Spelling) : First,
          Known.IsPitched ? Span::Unbounded : byteCount(C[Known.Third]),
          Second.isNull() ? Value::integer(0) : Value());
    return {};
  case Effect::MapsAddress:
    write(
        First, PointerSize,
        traced(onDevice(Second, Pool), Step::Kind::Returned, Callee.Spelling));
    return {};
  case Effect::ConvertsAddress:
    return convertAddress(First, Known.In, Callee.Spelling);
  case Effect::TestsAddress:
    return testAddress(First, Known.In);
  case Effect::Atomic:
    noteUse(First, 1, Use::Signal);
    write(accessed(First, Callee.Spelling), targetSize(C), Value());
    return {};
  case Effect::LaunchesWithArray:
  case Effect::LaunchesWithArguments:
    launchIndirectly(Known, Callee, C);
    return {};
  default:
    return callContainer(Known, Callee, C);
  }
}

} // namespace culint
