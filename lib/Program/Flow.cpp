#include "Program/Flow.h"

#include "Program/Interpreter.h"

namespace culint {

static bool usesCuda(const Program &P) {
  auto HasToolkit = [](const Program *Part) {
    return llvm::any_of(Part->Members, [](const Module *M) {
      return M->Build.Cuda.Version != 0;
    });
  };
  return HasToolkit(&P) || llvm::any_of(P.Libraries, HasToolkit);
}

std::vector<Shortfall> followValues(const LinkedBuild &Build, const Program &P,
                                    const Portion &New,
                                    ArrayRef<FlowObserver *> Observers) {
  if (!usesCuda(P))
    return {};
  ProgramNotes Notes(Build, P, New);
  std::vector<std::pair<Definition, Side>> Entries;
  DenseSet<Name> Called;
  for (const Module *M : P.Members)
    for (const Reached &R : M->reached(Side::Host)) {
      const Symbol &S = *R.S;
      if (S.Key.str() == "main" && !S.Code.empty()) {
        Interpreter(Notes, Observers).runMain({M, &S});
      } else if (!Notes.isBorrowed(*M) && !S.IsLibrary && S.hasHostCode() &&
                 !S.Code.empty() && (S.isFunction() || S.IsRoot)) {
        Entries.push_back({{M, &S}, Side::Host});
        for (const Instruction &I : S.Code.Instructions)
          if (I.Op == Opcode::Call && I.Label != S.Key)
            Called.insert(I.Label);
      }
    }
  // Callers first, since they know more than their callees do alone.
  std::vector<std::pair<Definition, Side>> Ordered;
  for (bool IsCalled : {false, true})
    for (const auto &Entry : Entries)
      if (Called.contains(Entry.first.S->Key) == IsCalled)
        Ordered.push_back(Entry);
  P.forEachDeviceSymbol([&](const Reached &R) {
    if (R.S->isFunction() && !R.S->IsLibrary && R.S->hasDeviceCode() &&
        !R.S->Code.empty() && !Notes.isBorrowed(*R.In))
      Ordered.push_back({{R.In, R.S}, Side::Device});
  });

  DenseSet<std::pair<const Symbol *, Side>> Seen;
  for (auto [Entry, On] : Ordered)
    if (Seen.insert({Entry.S, On}).second && !Notes.isCovered(*Entry.S))
      Interpreter(Notes, Observers).runAlone(Entry, On);
  return std::move(Notes.Shortfalls);
}

DenseSet<Name> findOptimisedUses(const LinkedBuild &Build, const Program &P,
                                 const Module &M) {
  ProgramNotes Notes(Build, P, {{P.Members.begin(), P.Members.end()}, {}});
  DenseSet<Name> Run;
  Notes.Used = &Run;
  llvm::SetVector<Name> Needed;
  for (const Reached &R : M.reached(Side::Device))
    if (!R.By) {
      Needed.insert(R.S->Key);
      if (R.S->isFunction() && !R.S->Code.empty())
        Interpreter(Notes, {}).runAlone({&M, R.S}, Side::Device);
    }
  for (size_t I = 0; I != Needed.size(); ++I)
    for (const Symbol *Variant : M.deviceVariants(Needed[I])) {
      // The optimiser drops the table of objects that never leave the stack,
      // and calls their functions directly.
      bool IsKnown = Variant->Kind == SymbolKind::VTable
                         ? Run.contains(Variant->Key) &&
                               !Notes.CallsUnknownTable &&
                               !Notes.EscapedTables.contains(Variant->Key)
                         : Notes.isCovered(*Variant);
      forEachUse(*Variant, [&](Name Key, Location) {
        if (!IsKnown || Run.contains(Key))
          Needed.insert(Key);
      });
    }
  return {Needed.begin(), Needed.end()};
}

} // namespace culint
