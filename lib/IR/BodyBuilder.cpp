#include "IR/BodyBuilder.h"
#include "IR/Verifier.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLForwardCompat.h"

namespace culint {

BodyBuilder::BodyBuilder(std::vector<Name> Parameters) {
  Code.Parameters = std::move(Parameters);
  Code.Blocks.emplace_back();
}

Register BodyBuilder::emit(const Instruction &I) {
  if (!IsReachable)
    return NoRegister;
  Code.Instructions.push_back(I);
  return Code.Blocks.back().End++;
}

Register BodyBuilder::emit(Instruction I, ArrayRef<Argument> Arguments) {
  I.Number = Code.Arguments.size();
  I.Size = Arguments.size();
  if (IsReachable)
    llvm::append_range(Code.Arguments, Arguments);
  return emit(I);
}

void BodyBuilder::emitAsm(AsmStatement Statement, ArrayRef<Argument> Operands,
                          Location Where) {
  Statement.At = emit({.Op = Opcode::Asm, .Where = Where}, Operands);
  if (IsReachable)
    Code.Asm.push_back(std::move(Statement));
}

BodyBuilder::Label BodyBuilder::newLabel() {
  Labels.emplace_back();
  return static_cast<Label>(Labels.size() - 1);
}

void BodyBuilder::place(Label L, bool MayBeJumpedTo) {
  LabelInfo &Info = Labels[llvm::to_underlying(L)];
  if (!Info.IsUsed && !MayBeJumpedTo)
    return;
  jump(L);
  Info.Block = Code.Blocks.size();
  uint32_t Start = Code.Instructions.size();
  Code.Blocks.push_back({Start, Start});
  IsReachable = true;
}

void BodyBuilder::jump(Label To) {
  if (!IsReachable)
    return;
  Code.Blocks.back().Next[0] = llvm::to_underlying(To);
  Labels[llvm::to_underlying(To)].IsUsed = true;
  stop();
}

void BodyBuilder::branch(Register Condition, Label IfTrue, Label IfFalse) {
  if (!IsReachable)
    return;
  Code.Blocks.back().Condition = Condition;
  Code.Blocks.back().Next[1] = llvm::to_underlying(IfFalse);
  Labels[llvm::to_underlying(IfFalse)].IsUsed = true;
  jump(IfTrue);
}

void BodyBuilder::mayThrow(Label Otherwise, Label Handler) {
  Code.Blocks.back().MayThrow |= IsReachable;
  branch(NoRegister, Otherwise, Handler);
}

void BodyBuilder::promoteSlots() {
  std::vector<Instruction> &All = Code.Instructions;
  llvm::BitVector Stays(All.size());
  auto Keep = [&](Register R) {
    if (R != NoRegister)
      Stays.set(R);
  };
  auto Accesses = [](const Instruction &I) {
    return (I.Op == Opcode::Load || I.Op == Opcode::Store) && I.A != NoRegister;
  };
  for (const Instruction &I : All) {
    if (!Accesses(I) || All[I.A].Number != I.Size)
      Keep(I.A);
    Keep(I.B);
  }
  for (const Argument &Passed : Code.Arguments)
    Keep(Passed.Value);
  for (const Block &B : Code.Blocks)
    Keep(B.Condition);

  for (auto [Index, I] : llvm::enumerate(All)) {
    if (I.Op == Opcode::Slot && !Stays[Index]) {
      I.Op = Opcode::NewLocal;
      I.Number = Code.LocalCount++;
    } else if (Accesses(I) && All[I.A].Op == Opcode::NewLocal) {
      I.Op = I.Op == Opcode::Load ? Opcode::GetLocal : Opcode::SetLocal;
      I.Number = All[I.A].Number;
      I.Label = All[I.A].Label;
      I.A = std::exchange(I.B, NoRegister);
    }
  }
}

Body BodyBuilder::finish() && {
  for (Block &B : Code.Blocks)
    for (BlockId &Next : B.Next)
      if (Next != NoBlock)
        Next = Labels[Next].Block;
  promoteSlots();
#ifndef NDEBUG
  llvm::cantFail(verify(Code));
#endif
  return std::move(Code);
}

} // namespace culint
