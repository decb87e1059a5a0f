#include "Threads/KernelCode.h"

#include "Exec/AsmVisit.h"
#include "IR/LoopTree.h"

namespace culint {

Waits waitsOf(const ptx::Instruction &I) {
  if (I.name() == "bar" && I.hasModifier("warp"))
    return Waits::InWarp;
  if (I.isOpaque() || I.is(ptx::Polls) || I.hasModifier("mbarrier") ||
      I.hasModifier("bulk") || I.name() == "bar" || I.name() == "barrier")
    return Waits::InBlock;
  return I.hasModifier("sync") ? Waits::InWarp : Waits::Never;
}

static Waits waitsOf(ThreadRole Role) {
  if (Role == ThreadRole::MayWait || Role == ThreadRole::BlockBarrier ||
      Role == ThreadRole::GroupBarrier)
    return Waits::InBlock;
  return Role >= ThreadRole::WarpWide && Role <= ThreadRole::ShuffleXor
             ? Waits::InWarp
             : Waits::Never;
}

/// Code says more than that a function is pure.
static bool isFollowed(const Symbol *S) {
  return S && !S->Code.empty() && !S->isKernel() &&
         (!S->IsLibrary ||
          threadRoleOf(S->LibraryName).value_or(ThreadRole::Pure) ==
              ThreadRole::Pure);
}

KernelCode::Target KernelLibrary::findTarget(const KernelCode &From,
                                             const Instruction &I) {
  KernelCode::Target Found{P.resolve(*From.Function.In, I.Label, Side::Device)};
  const Symbol *S = Found.Is.S;
  if (I.Op == Opcode::Global) {
    if (S && S->IsLibrary)
      Found.Tells = coordinateOf(S->Spelling.str());
    return Found;
  }
  if (isFollowed(S))
    return {.Is = Found.Is, .Code = &codeOf(Found.Is)};
  if (S && S->IsLibrary)
    Found.Role = threadRoleOf(S->LibraryName);
  if (Found.Role)
    return Found;
  // Mathematics and intrinsics are too many to list.
  bool IsPlain =
      S && S->IsLibrary && I.Op == Opcode::Call && I.Size != 0 &&
      !S->LibraryName.str().contains("::") &&
      llvm::all_of(From.body().argumentsOf(I),
                   [](const Argument &Each) { return Each.PointeeSize == 0; });
  Found.Role = IsPlain ? ThreadRole::Pure : ThreadRole::MayWait;
  return Found;
}

Waits KernelLibrary::describe(KernelCode &Code, Register At) {
  const Body &Source = Code.body();
  const Instruction &I = Source.Instructions[At];
  Waits Within = Waits::Never;
  switch (I.Op) {
  case Opcode::Slot:
    Code.Indices[At] = Code.SlotCount++;
    break;
  case Opcode::NewLocal:
    Code.Lives[I.Number] = {At, At};
    break;
  case Opcode::GetLocal:
    Code.Lives[I.Number].second = At;
    break;
  case Opcode::Field:
    if (I.A != NoRegister && Source.Instructions[I.A].Op == Opcode::Global)
      if (Coordinate Tells = Code.Targets[Code.Indices[I.A]].Tells;
          Tells == Coordinate::ThreadIndex || Tells == Coordinate::BlockSize)
        Code.UsesAxis[I.Number / sizeof(uint32_t) % 3] = true;
    break;
  case Opcode::Global:
  case Opcode::Function:
  case Opcode::Call: {
    KernelCode::Target Found = findTarget(Code, I);
    Code.Indices[At] = Code.Targets.size();
    Code.Targets.push_back(Found);
    for (unsigned Axis = 0; Found.Code && Axis != 3; ++Axis)
      Code.UsesAxis[Axis] |= Found.Code->UsesAxis[Axis];
    if (I.Op == Opcode::Call)
      Within = Found.Role ? waitsOf(*Found.Role) : Found.Code->Within;
    break;
  }
  case Opcode::Asm:
    Code.Indices[At] = Code.Ptx.size();
    Code.Ptx.push_back(&ptxOf(Source.Asm[Code.Ptx.size()]));
    for (const ptx::Instruction &Each : Code.Ptx.back()->Instructions)
      Within = std::max(Within, waitsOf(Each));
    break;
  case Opcode::CallIndirect:
  case Opcode::CallVirtual:
    return Waits::InBlock;
  default:
    break;
  }
  return Within;
}

static void findLoops(KernelCode &Code, ArrayRef<Waits> ByBlock) {
  const Body &Source = Code.body();
  Code.LoopAt.resize(Source.Blocks.size(), KernelCode::NoLoop);
  LoopTree Tree(Source);
  for (const Loop &Each : Tree.loops()) {
    Code.LoopAt[Each.Head] = Code.Loops.size();
    Code.Loops.push_back({Each.Head, Each.Last});
  }
  for (KernelCode::Loop &Loop : Code.Loops) {
    for (BlockId Id = Loop.Head; Id <= Loop.Last; ++Id) {
      Loop.Within = std::max(Loop.Within, ByBlock[Id]);
      for (BlockId Next : Source.Blocks[Id].Next)
        if (Next > Loop.Last)
          Loop.Exit = std::min(Loop.Exit, Next);
    }
    Register Begin = Source.Blocks[Loop.Head].Begin,
             End = Source.Blocks[Loop.Last].End;
    for (const Instruction &I :
         ArrayRef(Source.Instructions).slice(Begin, End - Begin)) {
      if (I.Op != Opcode::GetLocal && I.Op != Opcode::SetLocal)
        continue;
      auto &[Declared, LastUse] = Code.Lives[I.Number];
      if (Declared >= Begin)
        continue;
      LastUse = std::max(LastUse, End);
      if (I.Op == Opcode::SetLocal &&
          !llvm::is_contained(Loop.Carried, I.Number))
        Loop.Carried.push_back(I.Number);
    }
  }
}

void KernelLibrary::describe(KernelCode &Code) {
  const Body &Source = Code.body();
  Code.Indices.resize(Source.Instructions.size());
  Code.Lives.resize(Source.LocalCount);
  std::vector<Waits> ByBlock(Source.Blocks.size());
  for (auto [B, Within] : llvm::zip_equal(Source.Blocks, ByBlock))
    for (Register At = B.Begin; At != B.End; ++At)
      Within = std::max(Within, describe(Code, At));
  Code.Within = *llvm::max_element(ByBlock);
  findLoops(Code, ByBlock);
}

const KernelCode &KernelLibrary::codeOf(Definition Function) {
  // Callees first. Their chains may be longer than the stack would bear.
  SmallVector<std::pair<KernelCode *, ArrayRef<Instruction>>, 0> Open;
  auto Reach = [&](Definition Callee) {
    const KernelCode *&Entry = Known[{Callee.In, Callee.S}];
    if (!Entry) {
      KernelCode &New = All.emplace_back();
      New.Function = Callee;
      // What a recursive call sees.
      New.Within = Waits::InBlock;
      Open.emplace_back(&New, New.body().Instructions);
      Entry = &New;
    }
    return Entry;
  };
  const KernelCode *Result = Reach(Function);
  while (!Open.empty()) {
    auto &[Code, Rest] = Open.back();
    if (Rest.empty())
      describe(*Open.pop_back_val().first);
    else if (const Instruction &I = Rest.consume_front();
             I.Op == Opcode::Call || I.Op == Opcode::Function)
      if (Definition Callee =
              P.resolve(*Code->Function.In, I.Label, Side::Device);
          isFollowed(Callee.S))
        Reach(Callee);
  }
  return *Result;
}

} // namespace culint
