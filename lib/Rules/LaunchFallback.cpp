#include "Rules/LaunchFallback.h"

#include "Models/LibraryNames.h"

#include "llvm/ADT/BitVector.h"

namespace culint {

static llvm::BitVector blocksAfter(const Body &Code, BlockId First) {
  llvm::BitVector Seen(Code.Blocks.size());
  for (SmallVector<BlockId> Pending = {First}; !Pending.empty();)
    if (BlockId Id = Pending.pop_back_val(); Id != NoBlock && !Seen[Id]) {
      Seen.set(Id);
      llvm::append_range(Pending, Code.Blocks[Id].Next);
    }
  return Seen;
}

bool hasFallback(const Module &In, const CodePoint &Point) {
  const Body &Code = Point.code();
  auto Between = [&](Register Begin, Register End) {
    return ArrayRef(Code.Instructions).slice(Begin, End - Begin);
  };
  auto RoleOf = [&](const Instruction &I) {
    const Symbol *Callee =
        I.Op == Opcode::Call ? In.find(I.Label, Side::Host) : nullptr;
    return Callee ? statusRoleOf(Callee->LibraryName.str()) : StatusRole::None;
  };
  const Block &Own = *llvm::partition_point(
      Code.Blocks, [&](const Block &B) { return B.End <= Point.At; });
  if (Own.Condition == NoRegister ||
      llvm::all_of(Between(Point.At, Own.End), [&](const Instruction &I) {
        return RoleOf(I) == StatusRole::None;
      }))
    return false;
  bool FailsOnSecond =
      Code.Instructions[Own.Condition].is(BinaryOperator::Equal);
  llvm::BitVector OnFailure = blocksAfter(Code, Own.Next[FailsOnSecond]);
  OnFailure.reset(blocksAfter(Code, Own.Next[!FailsOnSecond]));
  return llvm::any_of(OnFailure.set_bits(), [&](BlockId Id) {
    return llvm::any_of(Between(Code.Blocks[Id].Begin, Code.Blocks[Id].End),
                        [&](const Instruction &I) {
                          return I.Op == Opcode::Launch ||
                                 RoleOf(I) == StatusRole::RuntimeLaunch;
                        });
  });
}

} // namespace culint
