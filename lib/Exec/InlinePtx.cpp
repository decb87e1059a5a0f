// What inline PTX does to memory, and to the addresses in it.

#include "Exec/AsmVisit.h"
#include "Exec/Machine.h"
#include "Exec/Placement.h"
#include "Exec/PtxRegisters.h"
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

Value convertAddress(Machine &M, const Value &Address, Memory To, Name By) {
  Value Result = M.Values.map(Address, [&](Value &Option) {
    Option.Window = To == Memory::Device ? Memory::Unknown : To;
  });
  return Address.isPointer() ? M.traced(Result, Step::Kind::Returned, By)
                             : Value::opaque();
}

/// None where that is not certain.
static std::optional<bool> isIn(Machine &M, const Value &Option, Memory Like) {
  if (M.side() == Side::Host) {
    Memory In = isOnDeviceOnly(Option) ? Memory::Device : memoryAt(Option);
    return In == Memory::Unknown || Option.Target->MayBeRegistered
               ? std::nullopt
               : std::optional(In == Like);
  }
  CallPath Path = M.Stack.devicePath();
  std::optional<StateSpace> In =
      Path.empty() ? std::nullopt : stateSpaceOf(Option, Path);
  return In && In != StateSpace::Other ? std::optional(In == stateSpaceOf(Like))
                                       : std::nullopt;
}

Value testAddress(Machine &M, const Value &Address, Memory Like) {
  for (bool Holds : {false, true})
    if (Address.ifAlways([&](const Value &Option) {
          return isIn(M, Option, Like) == Holds;
        }))
      return M.Values.integer(Holds);
  SmallVector<const void *, 2> Inspected;
  for (const Value &Option : Address.options())
    Inspected.push_back(Option.target());
  return Value::number(
      M.Terms.variable({.Why = causeOf(Address),
                        .Inspected = M.Terms.keepAll<const void *>(Inspected)},
                       {0, 1}));
}

static bool isInStack(Machine &M, const Value &Address) {
  return MemoryModel::isFollowed(Address) &&
         Address.Target->In == Memory::DeviceStack &&
         !M.Regions.contentsOf(*Address.Target).HasEscaped;
}

static bool isInitialised(Machine &M, const Value &Address, int64_t Size) {
  return isInStack(M, Address) &&
         !M.Regions.contentsOf(*Address.Target)
              .read(M.Regions.placeOf(Address, 8 * Size), M.Values)
              .is(Kind::Unset);
}

static Use useBy(const ptx::Instruction &I) {
  bool IsPlain = I.name() == "ld" || I.name() == "st";
  if (!IsPlain && I.name() != "atom" && I.name() != "red")
    return Use::Unknown;
  IsPlain &= !I.isOrdered() && !I.hasModifier("volatile");
  if (I.name() == "ld")
    return IsPlain ? Use::Read : Use::Poll;
  return IsPlain ? Use::Write : Use::Signal;
}

/// Returns false if it may write to memory that is not known.
static bool runPtx(Machine &M, const ptx::Instruction &I,
                   PtxRegisters &Registers, AsmVisit &Visit) {
  bool IsSure = !I.If && llvm::none_of(Visit.Ptx.Instructions,
                                       [&](const ptx::Instruction &Each) {
                                         return &Each < &I && Each.Target;
                                       });
  std::optional<Value> FromOthers = synchronise(M, I, Registers, IsSure);
  if (I.isOpaque())
    return false;
  bool IsFollowed = true;
  Value Result = FromOthers
                     ? *FromOthers
                     : readSpecialRegister(M, I).value_or(Registers.compute(I));
  for (const ptx::Argument &A : I.Arguments) {
    if (!A.IsAddress)
      continue;
    Value Address = Registers.get(A);
    const Term *Size = A.Bytes != 0 ? M.Terms.constant(A.Bytes) : nullptr;
    Visit.Accesses.push_back({&I, &A, Address});
    if (!Address.isPointer()) {
      IsFollowed &= !A.Stores;
      continue;
    }
    if (IsSure)
      recordAccess(M, I, A, Registers);
    Visit.Accesses.back().Bits =
        Address.target()
            ? M.Regions.placeOf(Address, 8 * std::max<int64_t>(A.Bytes, 1)).Bits
            : Contents::Everywhere;
    M.Env.onUse(
        {Address,
         Size,
         A.Stores && useBy(I) == Use::Unknown ? Use::Overwrite : useBy(I),
         {},
         /*IsDereference=*/false});
    if (I.name() == "ld" && A.Bytes == PointerSize && !FromOthers)
      Result = M.read(Address, SizeType);
    if (!A.Stores)
      continue;
    // A write under a predicate gives an unknown value either way.
    M.Regions.fill(Address, Size, Value::opaque());
    for (const ptx::Argument &Stored : I.Arguments)
      for (const ptx::Register &R : Stored.Registers)
        if (!Stored.IsAddress && Stored.IsRead)
          M.Regions.escape(Registers.get(R));
  }
  if (I.Arguments.size() == 2 && I.space() != StateSpace::Other) {
    Value Source = Registers.get(I.Arguments[1]);
    Memory Named = memoryOf(I.space());
    if (I.name() == "cvta")
      Result = convertAddress(M, Source,
                              I.hasModifier("to") ? Named : Memory::Unknown,
                              Name(I.Opcode));
    else if (I.name() == "isspacep")
      Result = testAddress(M, Source, Named);
  }
  Registers.setResults(I, Result);
  M.IsAlive &= !I.is(ptx::Ends) || !IsSure || I.name() == "ret";
  return IsFollowed;
}

void runAsm(Machine &M, const Instruction &I, const Call &C) {
  if (M.side() == Side::Host) {
    callUnknown(M, C, CodeKind::Library,
                {Reason::UnseenCode, Name("asm"), M.Stack.here()});
    return;
  }
  CallPath Path = M.Stack.devicePath();
  const AsmStatement &Statement = Path.back().statement();
  const ptx::Code &Ptx = ptxOf(Statement);
  AsmVisit Visit{Statement, Ptx, std::move(Path)};

  PtxRegisters Registers(Ptx, M.Values);
  SmallVector<Value, 8> Inputs;
  for (unsigned Index = 0; Index != I.Size; ++Index) {
    const AsmOperand &Operand = Statement.Operands[Index];
    if (Operand.isWriteOnly()) {
      if (isInitialised(M, C[Index], Operand.Size))
        Visit.Initialised.push_back(Index);
      continue;
    }
    Inputs.push_back(Operand.isOutput()
                         ? M.Reads.load(M.Reads.asAddress(C[Index]),
                                        {.Bits = 8 * int64_t{Operand.Size}})
                         : C[Index]);
    Registers.set({Operand.tiedTo().value_or(Index)}, Inputs.back());
  }

  bool IsFollowed = true;
  for (const ptx::Instruction &Each : Ptx.Instructions)
    IsFollowed &= runPtx(M, Each, Registers, Visit);
  M.Env.onAsm(Visit);
  for (const Value &Input : Inputs)
    if (!IsFollowed && Input.isPointer())
      M.Regions.havoc(Input,
                      {{Reason::UnseenCode, Name("asm"), M.Stack.here()}});

  for (unsigned Index = 0; Index != I.Size; ++Index) {
    const AsmOperand &Operand = Statement.Operands[Index];
    if (!Operand.isOutput())
      continue;
    // A write that may be skipped gives an empty variable no value to keep.
    bool StaysEmpty = Operand.isWriteOnly() && isInStack(M, C[Index]) &&
                      !llvm::is_contained(Visit.Initialised, Index) &&
                      ptx::findSkippedWrite(Ptx, Index);
    Value Output = Ptx.isAll(ptx::Known) ? Registers.get(ptx::Register{Index})
                                         : Value::opaque();
    if (!StaysEmpty)
      M.Regions.write(M.Reads.asAddress(C[Index]), 8 * int64_t{Operand.Size},
                      Output.is(Kind::Unset) ? Value::opaque() : Output);
  }
}

} // namespace culint
