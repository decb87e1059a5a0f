#include "Link/CodeCache.h"

namespace culint {

/// Enough to print a message and to run a few destructors.
static constexpr uint32_t MaxDeadEnd = 120, NoDeadEnd = UINT32_MAX;

ControlFlow::ControlFlow(const Body &Code)
    : Loops(Code), DeadEnds(Code.Blocks.size(), NoDeadEnd),
      MayReturn(Code.Blocks.size()) {
  // The code after an `if` is jumped to from its end, and is no dead end.
  std::vector<bool> IsRejoined(Code.Blocks.size());
  for (const Block &B : Code.Blocks)
    if (B.Next[0] != NoBlock && B.Next[1] == NoBlock)
      IsRejoined[B.Next[0]] = true;
  for (BlockId Id = Code.Blocks.size(); Id-- != 0;) {
    const Block &B = Code.Blocks[Id];
    uint64_t Length = B.End - B.Begin;
    for (BlockId Next : B.Next)
      if (Next != NoBlock)
        Length += Next > Id ? DeadEnds[Next] : NoDeadEnd;
    MayReturn[Id] =
        Code.returnsFrom(B) || llvm::any_of(B.Next, [&](BlockId Next) {
          return Next != NoBlock && MayReturn[Next];
        });
    bool IsLastReturn = Id + 1 == Code.Blocks.size() && Code.returnsFrom(B);
    if (Length <= MaxDeadEnd && !IsLastReturn &&
        !(IsRejoined[Id] && Code.returnsFrom(B)) &&
        llvm::none_of(
            ArrayRef(Code.Instructions).slice(B.Begin, B.End - B.Begin),
            [](const Instruction &I) { return I.Op == Opcode::Launch; }))
      DeadEnds[Id] = Length;
  }
}

bool ControlFlow::givesUp(const Block &From, unsigned Way) const {
  return DeadEnds[From.Next[Way]] < DeadEnds[From.Next[1 - Way]];
}

const ControlFlow &CodeCache::flowOf(const Body &Code) {
  std::unique_ptr<ControlFlow> &Known = Flows[&Code];
  if (!Known)
    Known = std::make_unique<ControlFlow>(Code);
  return *Known;
}

const ExpandedModel *CodeCache::modelOf(const Symbol &Function) {
  auto [It, IsNew] = Models.try_emplace(&Function);
  if (const Model *Found = IsNew ? findModel(Function) : nullptr)
    It->second = std::make_unique<ExpandedModel>(expand(*Found, Function));
  return It->second.get();
}

} // namespace culint
