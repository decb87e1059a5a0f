#include "Exec/PtxRegisters.h"

namespace culint {

PtxRegisters::PtxRegisters(const ptx::Code &Ptx, ValuePool &Pool)
    : Ptx(Ptx), Pool(Pool),
      IsStraight(llvm::none_of(Ptx.Instructions, [](const ptx::Instruction &I) {
        return I.Target || !I.is(ptx::Known);
      })) {}

Value PtxRegisters::get(const ptx::Register &R) const {
  auto MayWrite = [&](const ptx::Instruction &I) {
    return !I.is(ptx::Known) || I.writes(R);
  };
  if (IsStraight || llvm::none_of(Ptx.Instructions, MayWrite))
    for (const auto &[Held, V] : llvm::reverse(Values))
      if (Held == R)
        return V;
  return Value::opaque();
}

Value PtxRegisters::advance(const Value &Address, const Value &Bytes) const {
  if (!Address.isPointer())
    return Value::opaque();
  return Pool.advance(
      Address, Bytes.term()
                   ? Bytes.Number
                   : Pool.Terms.unknown(causeOf(Bytes), Bounds::of(Int32Type)));
}

Value PtxRegisters::get(const ptx::Argument &A) const {
  Value Number = A.Number ? Pool.integer(*A.Number) : Value::opaque();
  if (A.Registers.empty())
    return Number;
  if (A.Registers.size() == 1 && Number.isNull())
    return get(A.Registers[0]);
  return A.IsAddress ? advance(get(A.Registers[0]), Number) : Value::opaque();
}

void PtxRegisters::setResults(const ptx::Instruction &I, const Value &V) {
  for (const ptx::Argument &A : I.Arguments) {
    if (!A.IsWritten)
      continue;
    Value Each = A.Registers.size() == 1 ? V : Value::opaque();
    for (const ptx::Register &R : A.Registers)
      set(R, I.If ? Pool.merge(get(R), Each, Reason::Branch) : Each);
  }
}

Value PtxRegisters::compute(const ptx::Instruction &I) const {
  if (!I.is(ptx::Pure) || I.Arguments.size() < 2)
    return Value::opaque();
  auto At = [&](size_t Index) {
    return Index < I.Arguments.size() ? get(I.Arguments[Index])
                                      : Value::opaque();
  };
  Value A = At(1), B = At(2);
  if (I.name() == "selp")
    return !At(3).asInteger() ? Pool.merge(A, B, Reason::Branch)
           : At(3).isNull()   ? B
                              : A;
  if (I.name() == "add" && A.isPointer() != B.isPointer())
    return A.isPointer() ? advance(A, B) : advance(B, A);
  if (I.name() == "mov" && A.term())
    return A;
  if ((I.name() != "mov" && I.name() != "cvt") || !A.isPointer())
    return Value::opaque();
  bool IsOffset =
      A.ifAlways([](const Value &V) { return V.Window != Memory::Unknown; });
  return I.Arguments[0].Bits >= (IsOffset ? 32 : 64) ? A : Value::opaque();
}

} // namespace culint
