#include "Exec/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

static Memory memoryOf(Space In) {
  switch (In) {
  case Space::Host:
    return Memory::HostStatic;
  case Space::Managed:
    return Memory::Managed;
  case Space::Shared:
    return Memory::Shared;
  default:
    return Memory::DeviceStatic;
  }
}

Region &Globals::code(Definition FunctionOrTable) {
  Region *&Known = Named[{FunctionOrTable.In, FunctionOrTable.S->Key}];
  if (!Known) {
    Known = &M.Regions.newRegion(FunctionOrTable.S->isFunction()
                                     ? Region::Kind::Function
                                     : Region::Kind::Table);
    Known->Variable = FunctionOrTable;
    Known->Born = nullptr;
  }
  return *Known;
}

/// It is never written, so there are no contents to keep.
Region &Globals::text(const Instruction &Literal) {
  Region *&Known = Literals[&Literal];
  if (!Known) {
    Known = &M.Regions.newRegion(Region::Kind::Data, Memory::HostStatic);
    Known->Text = Literal.Label;
    Known->Key = keyOfText(Literal.Label);
    Known->DeclaredBytes = Literal.Number;
    Known->Born = nullptr;
  }
  return *Known;
}

Region *Globals::variable(Definition Variable) {
  const Symbol *S = Variable.S;
  if (!S || (S->IsLibrary && !S->IsConst) ||
      (!S->IsDefined && S->In != Space::Shared))
    return nullptr;
  // The linker keeps one copy of an inline variable.
  bool IsMerged =
      S->Links == Linkage::OnUse && Variable.In->exports(*S, Side::Host);
  auto [It, IsNew] =
      Named.try_emplace({IsMerged ? nullptr : Variable.In, S->Key});
  if (!IsNew)
    return It->second;
  bool IsShared = S->In == Space::Shared;
  Region &New = M.Regions.allocate(
      memoryOf(S->In),
      Contents(IsShared ? Value()
                        : M.Values.newBytes(
                              {Reason::Global, S->Spelling, S->Where})));
  It->second = &New;
  New.Variable = Variable;
  New.IsOlder = true;
  New.DeclaredBytes = S->Bytes;
  New.Born = nullptr;
  if (IsShared)
    return &New;
  bool IsConstant = M.Env.isNeverWritten(Variable);
  if (!IsConstant)
    Mutable.push_back(&New);
  if (AreFresh || (IsConstant && !S->IsRoot))
    initialise(New);
  return &New;
}

/// Runs the initialiser aside, and keeps what it leaves in the variable.
void Globals::initialise(Region &Variable) {
  auto [In, S] = Variable.Variable;
  Side On = S->In == Space::Host ? Side::Host : Side::Device;
  S = In->find(S->Key, On);
  if (!S || (S->HasInitialiser && S->Code.empty()))
    return;
  const Contents *Unknown = Variable.Initial;
  M.Regions.setInitialContents(Variable, Contents(M.Values.integer(0)));
  if (!S->HasInitialiser || S->IsRoot)
    return;
  llvm::SaveAndRestore Aside(M.Now, PathState());
  llvm::SaveAndRestore Alive(M.IsAlive, true);
  llvm::SaveAndRestore Caller(M.Stack.Top, static_cast<Frame *>(nullptr));
  llvm::SaveAndRestore Alone(M.Terms.IsInKernel, false);
  enter(M, {In, S}, On, {{}, M.Values.addressOf(Variable, On)});
  Variable.Initial = Unknown;
  // What it has allocated or set elsewhere, it has done for all paths.
  if (M.IsAlive)
    M.Now.Memory.forEachDifference(Store(), [&](size_t Index) {
      Region &Changed = M.Regions.regionAt(Index);
      if (Changed.Serial >= Variable.Serial)
        M.Regions.setInitialContents(Changed, *M.Now.Memory[Index]);
    });
  if (M.IsAlive && Variable.Initial == Unknown)
    M.Regions.setInitialContents(Variable, Contents(M.Values.integer(0)));
}

void Globals::havoc(const Cause &Why) {
  AreFresh = false;
  M.Regions.startEpoch(M.Now);
  // Once it has escaped, a variable forgets its values in each epoch by itself.
  for (Region *Variable : ArrayRef(Mutable).drop_front(M.Now.EscapedGlobals)) {
    Value Address = M.Values.addressOf(*Variable, Side::Host);
    M.Regions.havoc(Address, {Why});
    M.Regions.escape(Address);
  }
  M.Now.EscapedGlobals = Mutable.size();
}

void Globals::havocOnDevice(const Cause &Why) {
  for (Region *Variable : Mutable)
    if (Variable->In != Memory::HostStatic &&
        Variable->Variable.S->In != Space::Constant)
      M.Regions.havoc(M.Values.addressOf(*Variable, Side::Device), {Why});
}

} // namespace culint
