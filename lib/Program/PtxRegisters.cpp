#include "Program/PtxRegisters.h"

namespace culint {

using Kind = Value::Kind;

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
  return {};
}

Value PtxRegisters::get(const ptx::Argument &A) const {
  Value Number = A.Number ? Value::integer(*A.Number) : Value();
  if (A.Registers.empty())
    return Number;
  if (A.Registers.size() == 1 && Number.isNull())
    return get(A.Registers[0]);
  return A.IsAddress ? Pool.advance(get(A.Registers[0]), Number, 1) : Value();
}

void PtxRegisters::setResults(const ptx::Instruction &I, const Value &V) {
  for (const ptx::Argument &A : I.Arguments) {
    if (!A.IsWritten)
      continue;
    Value Each = A.Registers.size() == 1 ? V : Value();
    for (const ptx::Register &R : A.Registers)
      set(R, I.If ? Pool.join(get(R), Each) : Each);
  }
}

Value PtxRegisters::compute(const ptx::Instruction &I) const {
  if (!I.is(ptx::Pure) || I.Arguments.size() < 2)
    return {};
  auto At = [&](size_t Index) {
    return Index < I.Arguments.size() ? get(I.Arguments[Index]) : Value();
  };
  Value A = At(1), B = At(2);
  if (I.name() == "selp")
    return !At(3).is(Kind::Integer) ? Pool.join(A, B) : At(3).isNull() ? B : A;
  if (I.name() == "add" && A.isPointer() != B.isPointer())
    return A.isPointer() ? Pool.advance(A, B, 1) : Pool.advance(B, A, 1);
  if ((I.name() != "mov" && I.name() != "cvt") || !A.isPointer())
    return {};
  bool IsOffset =
      A.ifAlways([](const Value &V) { return V.Window != Memory::Unknown; });
  return I.Arguments[0].Bits >= (IsOffset ? 32 : 64) ? A : Value();
}

} // namespace culint
