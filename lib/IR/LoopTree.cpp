#include "IR/LoopTree.h"

namespace culint {

const Instruction *withoutConversions(const Body &Code, Register R) {
  while (R != NoRegister && Code.Instructions[R].Op == Opcode::Convert)
    R = Code.Instructions[R].A;
  return R == NoRegister ? nullptr : &Code.Instructions[R];
}

static void describeUpdate(const Body &Code, const Instruction &Set,
                           Loop::Carried &Into) {
  const Instruction *Sum = withoutConversions(Code, Set.A);
  if (!Sum || Set.Type.isFloat())
    return;
  int64_t Scale = Sum->Op == Opcode::Element          ? Sum->Number
                  : Sum->is(BinaryOperator::Add)      ? 1
                  : Sum->is(BinaryOperator::Subtract) ? -1
                                                      : 0;
  const Instruction *Old = Scale ? withoutConversions(Code, Sum->A) : nullptr;
  if (!Old || Old->Op != Opcode::GetLocal || Old->Number != Set.Number)
    return;
  Into.Advances = true;
  if (const Instruction *By = withoutConversions(Code, Sum->B);
      By && By->Op == Opcode::Constant && llvm::isInt<32>(By->Number) &&
      llvm::isInt<32>(Scale))
    Into.Step = By->Number * Scale;
}

static void describeScaling(const Body &Code, const Instruction &Set,
                            Loop::Carried &Into) {
  using enum BinaryOperator;
  const Instruction *New = withoutConversions(Code, Set.A);
  if (!New || New->Op != Opcode::Binary || Set.Type.integerBits() == 0)
    return;
  const Instruction *Old = withoutConversions(Code, New->A),
                    *By = withoutConversions(Code, New->B);
  if (!Old || Old->Op != Opcode::GetLocal || Old->Number != Set.Number || !By ||
      By->Op != Opcode::Constant || By->Number < 1 || By->Number > 32)
    return;
  if (New->is(ShiftLeft) || New->is(ShiftRight))
    Into.Shift = static_cast<int>(By->Number);
  else if ((New->is(Multiply) || New->is(Divide)) &&
           llvm::isPowerOf2_64(By->Number))
    Into.Shift = static_cast<int>(llvm::Log2_64(By->Number));
  if (New->is(ShiftRight) || New->is(Divide))
    Into.Shift = -Into.Shift;
  Into.Scaling = Into.Shift != 0 ? New : nullptr;
}

static void findCarried(const Body &Code, Loop &L) {
  Register Begin = Code.Blocks[L.Head].Begin, End = Code.Blocks[L.Last].End;
  llvm::SmallDenseSet<int64_t, 16> Inner;
  llvm::SmallDenseMap<int64_t, size_t, 16> Positions;
  for (const Instruction &I :
       ArrayRef(Code.Instructions).slice(Begin, End - Begin)) {
    if (I.Op == Opcode::NewLocal)
      Inner.insert(I.Number);
    if (I.Op != Opcode::SetLocal || Inner.contains(I.Number))
      continue;
    auto [It, IsFirst] = Positions.try_emplace(I.Number, L.Locals.size());
    if (IsFirst)
      L.Locals.push_back({static_cast<uint32_t>(I.Number), I.Type, I.Label});
    describeUpdate(Code, I, L.Locals[It->second]);
    describeScaling(Code, I, L.Locals[It->second]);
    if (!IsFirst) {
      L.Locals[It->second].Step.reset();
      L.Locals[It->second].Scaling = nullptr;
    }
  }
}

LoopTree::LoopTree(const Body &Code) {
  for (BlockId Id = Code.Blocks.size(); Id-- != 0;)
    for (BlockId Head : Code.Blocks[Id].Next)
      if (Head <= Id)
        Loops.push_back({Head, Id});
  llvm::sort(Loops, [](const Loop &A, const Loop &B) {
    return std::pair(A.Head, B.Last) < std::pair(B.Head, A.Last);
  });
  Loops.erase(
      llvm::unique(
          Loops, [](const Loop &A, const Loop &B) { return A.Head == B.Head; }),
      Loops.end());
  for (size_t Outer = Loops.size(); Outer-- != 0;) {
    Loop &L = Loops[Outer];
    for (size_t Inner = Outer + 1;
         Inner != Loops.size() && L.contains(Loops[Inner].Head); ++Inner)
      L.Last = std::max(L.Last, Loops[Inner].Last);
    findCarried(Code, L);
  }
}

const Loop *LoopTree::headedBy(BlockId Id) const {
  auto It =
      llvm::partition_point(Loops, [&](const Loop &L) { return L.Head < Id; });
  return It != Loops.end() && It->Head == Id ? &*It : nullptr;
}

} // namespace culint
