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
       ArrayRef(In.S->Code.Instructions).slice(B.Begin, B.End - B.Begin)) {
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
  const llvm::BitVector &Visited = Notes.visitedIn(*Function.S, Side::Host);
  const std::vector<Block> &Blocks = Function.S->Code.Blocks;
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

FlowResult followValues(const LinkedBuild &Build, const Program &P,
                        const Portion &New,
                        ArrayRef<FlowObserver *> Observers) {
  if (!usesCuda(P))
    return {};
  ProgramNotes Notes(Build, P, New);
  std::vector<Definition> OfHost;
  DenseSet<const Symbol *> Seen;
  for (const Module *M : P.Members)
    for (const Reached &R : M->reached(Side::Host)) {
      const Symbol &S = *R.S;
      if (S.Key.str() == "main" && !S.Code.empty())
        Walk(Notes, Observers).runMain({M, &S});
      if (!Notes.Spending.isBorrowed(*M) && !S.IsLibrary && S.hasHostCode() &&
          !S.Code.empty() && (S.isFunction() || S.IsRoot) &&
          Seen.insert(&S).second)
        OfHost.push_back({M, &S});
    }
  // Callers first, since they know more than their callees do alone.
  for (bool IsNamed : {false, true})
    for (Definition Entry : OfHost)
      if (Notes.isNamed(*Entry.S) == IsNamed &&
          !Notes.isCovered(*Entry.S, Side::Host))
        Walk(Notes, Observers).runAlone(Entry, Side::Host);
  for (Definition Entry : OfHost)
    walkUnreachedParts(Notes, Observers, Entry);
  Seen.clear();
  P.forEachDeviceSymbol([&](const Reached &R) {
    if (R.S->isFunction() && !R.S->IsLibrary && R.S->hasDeviceCode() &&
        !R.S->Code.empty() && !Notes.Spending.isBorrowed(*R.In) &&
        Seen.insert(R.S).second && !Notes.isCovered(*R.S, Side::Device))
      Walk(Notes, Observers).runAlone({R.In, R.S}, Side::Device);
  });

  FlowResult Result{std::move(Notes.Shortfalls)};
  for (const auto &[Where, Ended] : Notes.Launches)
    Result.Launches.push_back({{}, Where, Ended});
  return Result;
}

DenseSet<Name> findOptimisedUses(const LinkedBuild &Build, const Program &P,
                                 const Module &M) {
  ProgramNotes Notes(Build, P, {{P.Members.begin(), P.Members.end()}, {}});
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
                         : Notes.isCovered(*Variant, Side::Device);
      forEachUse(*Variant, [&](Name Key, Location) {
        if (!IsKnown || Run.Symbols.contains(Key))
          Needed.insert(Key);
      });
    }
  return {Needed.begin(), Needed.end()};
}

} // namespace culint
