// What inline PTX does to the abstract memory, and to the addresses in it.

#include "Program/AsmVisit.h"
#include "Program/Interpreter.h"
#include "Program/PtxRegisters.h"
#include "Ptx/Paths.h"

namespace culint {

using Kind = Value::Kind;
using ptx::StateSpace;

static Memory memoryOf(StateSpace In) {
  return In == StateSpace::Shared   ? Memory::Shared
         : In == StateSpace::Local  ? Memory::DeviceStack
         : In == StateSpace::Global ? Memory::Device
                                    : Memory::Unknown;
}

CallPath Interpreter::callPath() const {
  CallPath Path;
  for (const Frame *F = Top; F && F->On == Side::Device; F = F->Caller) {
    Path.push_back({F->Function.S, static_cast<Register>(
                                       F->At - F->code().Instructions.data())});
    if (F->Function.S->isKernel())
      break;
  }
  std::reverse(Path.begin(), Path.end());
  return Path;
}

void Interpreter::noteDeviceWrite(const Value &Address, int64_t Size) {
  if (!Top || side() != Side::Device)
    return;
  for (const Value &Option : Address.options())
    if (Option.is(Kind::Address) && Option.Target->In != Memory::DeviceStack)
      Writes.add(launch(), Option, Size, [&](DeviceWrites::Write &New) {
        New.Path = callPath();
        New.Where = here();
      });
}

/// A global address is the same whether it is generic or not.
Value Interpreter::convertAddress(const Value &Address, Memory To, Name By) {
  Value Result = Pool.map(Address, [&](Value &Option) {
    Option.Window = To == Memory::Device ? Memory::Unknown : To;
  });
  return Address.isPointer() ? traced(Result, Step::Kind::Returned, By)
                             : Value();
}

Value Interpreter::testAddress(const Value &Address, Memory Like) const {
  CallPath Path = callPath();
  for (bool Holds : {false, true})
    if (!Path.empty() && Address.ifAlways([&](const Value &Option) {
          std::optional<StateSpace> In = stateSpaceOf(Option, Path);
          return In && In != StateSpace::Other &&
                 (In == stateSpaceOf(Like)) == Holds;
        }))
      return Value::integer(Holds);
  return {};
}

static bool isInStack(const Value &Address) {
  return Address.is(Kind::Address) && Address.Target->Index &&
         Address.Target->In == Memory::DeviceStack && !Address.Target->IsLost;
}

bool Interpreter::isInitialised(const Value &Address, int64_t Size) {
  return isInStack(Address) && !contentsOf(*Address.Target)
                                    .read(Span::at(Address, Size), Pool)
                                    .is(Kind::Unset);
}

static Use useBy(const ptx::Instruction &I) {
  bool IsPlain = I.name() == "ld" || I.name() == "st";
  if (!IsPlain && I.name() != "atom" && I.name() != "red")
    return Use::Unknown;
  IsPlain &= !I.isOrdered() && !I.hasModifier("volatile");
  return !IsPlain ? Use::Signal : I.name() == "ld" ? Use::Read : Use::Write;
}

/// Returns false if it may write to memory that is not known.
bool Interpreter::runPtx(const ptx::Instruction &I, PtxRegisters &Registers,
                         AsmVisit &Visit) {
  if (I.isOpaque())
    return false;
  bool IsFollowed = true;
  Value Result = Registers.compute(I);
  for (const ptx::Argument &A : I.Arguments) {
    if (!A.IsAddress)
      continue;
    Value Address = Registers.get(A);
    Visit.Accesses.push_back({&I, &A, Address});
    noteUse(Address, std::max<int64_t>(A.Bytes, 1), useBy(I));
    if (I.name() == "ld" && A.Bytes == PointerSize)
      Result = read(Address, PointerSize);
    if (!A.Stores)
      continue;
    // A write under a predicate gives an unknown value either way.
    write(Address, A.Bytes != 0 ? A.Bytes : Span::Unbounded, Value());
    IsFollowed &= Address.isPointer();
    for (const ptx::Argument &Stored : I.Arguments)
      for (const ptx::Register &R : Stored.Registers)
        if (!Stored.IsAddress && Stored.IsRead)
          lose(Registers.get(R));
  }
  if (I.Arguments.size() == 2 && I.space() != StateSpace::Other) {
    Value Source = Registers.get(I.Arguments[1]);
    Memory Named = memoryOf(I.space());
    if (I.name() == "cvta")
      Result =
          convertAddress(Source, I.hasModifier("to") ? Named : Memory::Unknown,
                         Name(I.Opcode));
    else if (I.name() == "isspacep")
      Result = testAddress(Source, Named);
  }
  Registers.setResults(I, Result);
  return IsFollowed;
}

Value Interpreter::runAsm(const Instruction &I, const Call &C) {
  mayWaitForAll();
  if (side() == Side::Host)
    return callUnknown(C, /*IsProjectCode=*/false);
  CallPath Path = callPath();
  const AsmStatement &Statement = Path.back().statement();
  const ptx::Code &Ptx = ptxOf(Statement);
  AsmVisit Visit{Statement, Ptx, std::move(Path), {}, {}, Writes};

  PtxRegisters Registers(Ptx, Pool);
  SmallVector<Value, 8> Inputs;
  for (unsigned Index = 0; Index != I.Size; ++Index) {
    const AsmOperand &Operand = Statement.Operands[Index];
    if (!Operand.isWriteOnly())
      Registers.set({Operand.tiedTo().value_or(Index)},
                    Inputs.emplace_back(Operand.isOutput()
                                            ? read(C[Index], Operand.Size)
                                            : C[Index]));
    else if (isInitialised(C[Index], Operand.Size))
      Visit.Initialised.push_back(Index);
  }

  bool IsFollowed = true;
  for (const ptx::Instruction &Each : Ptx.Instructions)
    IsFollowed &= runPtx(Each, Registers, Visit);
  for (FlowObserver *Observer : Observers)
    Observer->onAsm(*this, Visit);
  if (!IsFollowed)
    for (const Value &Input : Inputs)
      forget(Input);

  for (unsigned Index = 0; Index != I.Size; ++Index) {
    const AsmOperand &Operand = Statement.Operands[Index];
    if (!Operand.isOutput())
      continue;
    // A write that may be skipped gives an empty variable no value to keep.
    bool StaysEmpty = Operand.isWriteOnly() && isInStack(C[Index]) &&
                      !llvm::is_contained(Visit.Initialised, Index) &&
                      ptx::findSkippedWrite(Ptx, Index);
    if (!StaysEmpty)
      write(C[Index], Operand.Size,
            Ptx.isAll(ptx::Known) ? Registers.get(ptx::Register{Index})
                                  : Value());
  }
  return {};
}

} // namespace culint
