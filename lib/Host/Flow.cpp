// Where the walks start, so that no code is left out.

#include "Host/Flow.h"

#include "Host/Walk.h"

namespace culint {

static bool usesCuda(const Program &P) {
  auto HasToolkit = [](const Program *Part) {
    return llvm::any_of(Part->Members, [](const Module *M) {
      return M->Build.Cuda.Version != 0;
    });
  };
  return HasToolkit(&P) || llvm::any_of(P.Libraries, HasToolkit);
}

/// Whether \p B has something that a fault could start or end with.
static bool bearsOnDevice(ProgramNotes &Notes, Definition In, const Block &B) {
  for (const Instruction &I :
       ArrayRef(In.S->Code->Instructions).slice(B.Begin, B.End - B.Begin)) {
    const Symbol *Callee =
        I.Op == Opcode::Call ? In.In->find(I.Label, Side::Host) : nullptr;
    const ExpandedModel *Model =
        Callee && Callee->IsLibrary ? Notes.Code.modelOf(*Callee) : nullptr;
    if (I.Op == Opcode::Launch || I.Op == Opcode::Function ||
        (Callee && !Callee->Functors.empty()) ||
        (Model && (Model->From->has(Primitive::Launch) ||
                   llvm::any_of(Model->From->Effects, [](const Effect &Each) {
                     return Each.Does == Primitive::Allocate &&
                            Each.In >= Memory::Pinned;
                   }))))
      return true;
  }
  return false;
}

/// Every caller may rule a branch out, and a failing call or an exception leads
/// nowhere. Such code is still compiled, and may be wrong all by itself.
static void walkUnreachedParts(ProgramNotes &Notes,
                               ArrayRef<FlowObserver *> Observers,
                               Definition Function) {
  const llvm::BitVector &Visited = Notes.visitedIn(Function, Side::Host);
  const std::vector<Block> &Blocks = Function.S->Code->Blocks;
  for (BlockId Id = 0, Searched = 0; Id != Blocks.size(); ++Id) {
    if (Visited[Id])
      continue;
    // The first of those that follow it unreached and that matters.
    for (Searched = std::max(Searched, Id);
         Searched != Blocks.size() && !Visited[Searched] &&
         !bearsOnDevice(Notes, Function, Blocks[Searched]);)
      ++Searched;
    if (Searched != Blocks.size() && !Visited[Searched])
      Walk(Notes, Observers).runPart(Function, Id);
  }
}

static void walkEntries(ProgramNotes &Notes, ArrayRef<FlowObserver *> Observers,
                        const Entries &Starts, bool TakesParts) {
  for (auto [Some, On] : {std::pair(&Starts.OfHost, Side::Host),
                          {&Starts.OfDevice, Side::Device}})
    for (const Entry &Each : *Some) {
      if (Each.Visited.any())
        Notes.visitedIn(Each.Function, On) |= Each.Visited;
      if (Each.WasRefused)
        Notes.Spending.of(*Each.Function.S).WasRefused = true;
    }
  auto WalkAlone = [&](const Entry &Each, Side On) {
    if (!Each.WasWalkedAlone &&
        (!Notes.isCovered(Each.Function, On) ||
         (On == Side::Host && Notes.P.binds(Each.Function.S->Key))))
      Walk(Notes, Observers).runAlone(Each.Function, On);
  };
  // Callers first, since they know more than their callees do alone.
  for (bool IsEntryPoint : {true, false})
    for (const Entry &Each : Starts.OfHost)
      if (Notes.P.isEntryPoint(Each.Function.S->Key) == IsEntryPoint)
        WalkAlone(Each, Side::Host);
  if (TakesParts)
    for (const Entry &Each : Starts.OfHost)
      walkUnreachedParts(Notes, Observers, Each.Function);
  for (const Entry &Each : Starts.OfDevice)
    WalkAlone(Each, Side::Device);
}

FlowResult followValues(const LinkedBuild &Build, const Program &P,
                        const FlowTask &Task,
                        ArrayRef<FlowObserver *> Observers) {
  if (!usesCuda(P))
    return {};
  ProgramNotes Notes(Build, P, Task);
  FlowResult Result;
  if (Task.Unit) {
    walkEntries(Notes, Observers, Task.Starts, Task.IsLast);
    Result.Footprints = Notes.footprints();
  } else {
    for (const Module *M : P.Members)
      if (const Reached *Main = M->findReached(Name("main"), Side::Host);
          Main && !Main->S->Code.empty())
        Walk(Notes, Observers).runMain({M, Main->S});
    walkEntries(Notes, Observers, entriesOf(P, *Task.New), /*TakesParts=*/true);
  }
  Result.LimitsHit = std::move(Notes.LimitsHit);
  for (const auto &[Where, Ended] : Notes.Launches)
    Result.Launches.push_back({{}, Where, Ended});
  return Result;
}

DenseSet<Name> findOptimisedUses(const LinkedBuild &Build, const Program &P,
                                 const Module &M) {
  Portion All{{P.Members.begin(), P.Members.end()}, {}};
  FlowTask Task{P.Id, &All};
  ProgramNotes Notes(Build, P, Task);
  const ProgramNotes::Uses &Run = Notes.Used.emplace();
  llvm::SetVector<Name> Needed;
  for (const Reached &R : M.reached(Side::Device))
    if (!R.By) {
      Needed.insert(R.S->Key);
      if (R.S->isFunction() && !R.S->Code.empty())
        Walk(Notes, {}).runAlone({&M, R.S}, Side::Device);
    }
  for (size_t I = 0; I != Needed.size(); ++I)
    for (const Symbol *Variant : M.deviceVariants(Needed[I])) {
      // The optimiser drops the table of objects that never leave the stack,
      // and calls their functions directly.
      bool IsKnown = Variant->Kind == SymbolKind::VTable
                         ? Run.Symbols.contains(Variant->Key) &&
                               !Run.CallsUnknownTable &&
                               !Run.EscapedTables.contains(Variant->Key)
                         : Notes.isCovered({&M, Variant}, Side::Device);
      forEachUse(*Variant, [&](Name Key, Location) {
        if (!IsKnown || Run.Symbols.contains(Key))
          Needed.insert(Key);
      });
    }
  return {Needed.begin(), Needed.end()};
}

} // namespace culint
