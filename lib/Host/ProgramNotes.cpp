#include "Host/ProgramNotes.h"

namespace culint {

llvm::BitVector &ProgramNotes::visitedIn(const Symbol &Function, Side On) {
  return Visited[On == Side::Device]
      .try_emplace(&Function, Function.Code.Blocks.size())
      .first->second;
}

bool ProgramNotes::isCovered(const Symbol &Function, Side On) {
  return visitedIn(Function, On).any() && !Spending.of(Function).WasRefused;
}

bool ProgramNotes::isNeverWritten(Definition Variable) const {
  const Symbol &S = *Variable.S;
  if (S.IsConst && !S.IsRoot && S.In != Space::Constant)
    return true;
  if (!Variable.In->isComplete() ||
      Build.accessesIn(*Variable.In).lookup(S.Key).mayBeWritten())
    return false;
  if (!Variable.In->exports(S, Side::Host))
    return true;
  if (P.mayWrite(S.Key) ||
      llvm::any_of(P.Libraries, [&](const Program *Library) {
        return Library->mayWrite(S.Key);
      }))
    return false;
  // A library's users may set its numbers, but hardly its function pointers.
  bool HoldsFunctions =
      llvm::any_of(S.Code.Instructions, [](const Instruction &I) {
        return I.Op == Opcode::Function;
      });
  return P.isComplete() &&
         (P.Link.Kind == TargetKind::Executable || HoldsFunctions);
}

bool ProgramNotes::isUnused(const Symbol &Function) {
  if (P.Link.Kind != TargetKind::Executable || P.Link.ExportsSymbols ||
      !P.isComplete() || P.HasForeignLibraries || !P.Libraries.empty() ||
      Function.IsRoot || Function.Key.str() == "main")
    return false;
  return !isNamed(Function);
}

bool ProgramNotes::isNamed(const Symbol &Function) {
  if (!Named) {
    Named.emplace();
    for (const Module *M : P.Members)
      for (const Reached &R : M->reached(Side::Host))
        forEachUse(*R.S, [&](Name Key, Location) {
          if (Key != R.S->Key)
            Named->insert(Key);
        });
  }
  return Named->contains(Function.Key);
}

} // namespace culint
