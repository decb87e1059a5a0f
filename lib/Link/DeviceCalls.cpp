#include "Link/DeviceCalls.h"

namespace culint {
namespace {

/// An address, as the instruction that it starts from and what is added.
struct Place {
  const Instruction *Base = nullptr;
  /// Nothing if an index is not a constant.
  std::optional<int64_t> Offset = 0;
};

/// What \p R holds, seen through the locals that are set only once.
const Instruction *sourceOf(const Body &Code, Register R) {
  while (R != NoRegister && Code.Instructions[R].Op == Opcode::GetLocal) {
    auto Sets = [&](const Instruction &I) {
      return I.Op == Opcode::SetLocal &&
             I.Number == Code.Instructions[R].Number;
    };
    auto Set = llvm::find_if(Code.Instructions, Sets);
    if (llvm::count_if(Code.Instructions, Sets) != 1 || Set->A >= R)
      return nullptr;
    R = Set->A;
  }
  return R == NoRegister ? nullptr : &Code.Instructions[R];
}

Place placeOf(const Body &Code, Register Address) {
  const Instruction *I = sourceOf(Code, Address);
  if (!I || (I->Op != Opcode::Field && I->Op != Opcode::Element))
    return {I};
  Place Outer = placeOf(Code, I->A);
  const Instruction *Index = sourceOf(Code, I->B);
  if (Outer.Offset && I->Op == Opcode::Field)
    return {Outer.Base, *Outer.Offset + I->Number};
  if (Outer.Offset && Index && Index->Op == Opcode::Constant)
    return {Outer.Base, *Outer.Offset + Index->Number * I->Number};
  return {Outer.Base, std::nullopt};
}

/// Where \p Address is in its element of an array, whose size goes to \p
/// Stride.
int64_t memberOffsetOf(const Body &Code, Register Address, int64_t &Stride) {
  const Instruction *I = sourceOf(Code, Address);
  if (I && I->Op == Opcode::Field)
    return memberOffsetOf(Code, I->A, Stride) + I->Number;
  Stride = I && I->Op == Opcode::Element ? I->Number : 0;
  return 0;
}

} // namespace

DeviceCallGraph::DeviceCallGraph(const Program &P,
                                 ArrayRef<const Module *> Modules)
    : P(P) {
  auto Start = [&](const Module &M, Name Key) {
    size_t Before = Functions.size();
    if (DeviceFunction *Root = reach(M, Key, nullptr, {});
        Functions.size() != Before)
      Roots.push_back(Root);
  };
  for (const Module *M : Modules) {
    for (const Reached &R : M->reached(Side::Device))
      if (R.S->isKernel() && R.S->IsDefined)
        Start(*M, R.S->Key);
    for (const Reached &R : M->reached(Side::Host))
      if (R.S->isFunction())
        for (const Functor &Each : R.S->Functors)
          Start(*M, Each.Operator);
  }
  // The deque grows meanwhile, which no iterator survives.
  for (size_t Next = 0; Next != Functions.size(); ++Next) {
    DeviceFunction &F = Functions[Next];
    if (F.S->hasDeviceCode())
      for (const Symbol *Variant : F.In->deviceVariants(F.S->Key))
        for (const Mention &I : Variant->Code.mentions())
          follow(F, *Variant, I);
  }
}

DeviceFunction *DeviceCallGraph::reach(const Module &From, Name Key,
                                       const Reached *By, Location At) {
  Definition D = P.resolve(From, Key, Side::Device);
  if (!D)
    return nullptr;
  DeviceFunction *&F = Known[{D.In, Key}];
  if (!F)
    F = &Functions.emplace_back(DeviceFunction{{D.In, D.S, By, At}});
  return F;
}

void DeviceCallGraph::follow(DeviceFunction &F, const Symbol &Variant,
                             const Mention &I) {
  if (I.Op == Opcode::Global || I.Op == Opcode::Function) {
    // A variable may hold the addresses of functions.
    const Symbol *Named = F.In->find(I.Label, Side::Device);
    if (Named && Named->In != Space::Host)
      reach(*F.In, I.Label, &F, I.Where);
  } else if (!F.S->isFunction()) {
    // A device variable's constructor runs in the compiler.
  } else if (I.Op == Opcode::Call) {
    if (const DeviceFunction *To = reach(*F.In, I.Label, &F, I.Where))
      F.Calls.push_back({DeviceCall::Kind::Direct, &Variant, &I, To});
  } else if (I.Op == Opcode::CallIndirect) {
    followTable(F, Variant, I);
  } else if (I.Op == Opcode::CallVirtual) {
    if (Dispatch &D = Virtuals[I.Label]; !D.Caller) {
      D.Caller = &F;
      D.Call = {DeviceCall::Kind::Virtual, &Variant, &I, nullptr};
    }
    linkVirtualCalls(I.Label);
  } else if (I.Op == Opcode::VTable) {
    const Symbol *Table = F.In->find(I.Label, Side::Device);
    if (!Table || !Known.try_emplace({F.In, I.Label}).second)
      return;
    for (const Override &Slot : Table->Overrides) {
      Virtuals[Slot.Declared].Overrides.emplace_back(F.In, Slot.Final);
      linkVirtualCalls(Slot.Declared);
    }
  }
}

void DeviceCallGraph::followTable(DeviceFunction &F, const Symbol &Variant,
                                  const Mention &I) {
  const Instruction *Read =
      sourceOf(*Variant.Code, Variant.Code->Instructions[I.At].A);
  if (!Read || Read->Op != Opcode::Load)
    return;
  Place Entry = placeOf(*Variant.Code, Read->A);
  if (!Entry.Base || Entry.Base->Op != Opcode::Global)
    return;
  Definition Table = P.resolve(*F.In, Entry.Base->Label, Side::Device);
  if (!Table)
    return;
  int64_t Stride = 0;
  int64_t Member = memberOffsetOf(*Variant.Code, Read->A, Stride);
  const Body &Initialiser = *Table.S->Code;
  for (const Instruction &Store : Initialiser.Instructions) {
    const Instruction *Stored =
        Store.Op == Opcode::Store ? sourceOf(Initialiser, Store.B) : nullptr;
    if (!Stored || Stored->Op != Opcode::Function)
      continue;
    std::optional<int64_t> Offset = placeOf(Initialiser, Store.A).Offset;
    if (Entry.Offset ? Offset != Entry.Offset
                     : Offset && Stride > 0 && *Offset % Stride != Member)
      continue;
    if (const DeviceFunction *To = reach(*Table.In, Stored->Label, &F, I.Where))
      F.Calls.push_back({DeviceCall::Kind::Table, &Variant, &I, To});
  }
}

void DeviceCallGraph::linkVirtualCalls(Name Declared) {
  Dispatch &D = Virtuals[Declared];
  if (!D.Caller)
    return;
  for (auto [In, Final] : std::exchange(D.Overrides, {})) {
    DeviceCall Call = D.Call;
    Call.To = reach(*In, Final, D.Caller, Call.At->Where);
    if (Call.To)
      D.Caller->Calls.push_back(Call);
  }
}

} // namespace culint
