#include "Program/ProgramNotes.h"

namespace culint {

ProgramNotes::ProgramNotes(const LinkedBuild &Build, const Program &P,
                           const Portion &New)
    : Build(Build), P(P), Own(New.allModules()) {}

bool ProgramNotes::isCovered(const Symbol &Function) const {
  auto It = Budgets.find(&Function);
  return It != Budgets.end() && !It->second.WasRefused;
}

bool ProgramNotes::isNeverWritten(Definition Variable) {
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
  if (!Referenced) {
    Referenced.emplace();
    for (const Module *M : P.Members)
      for (const Reached &R : M->reached(Side::Host))
        forEachUse(*R.S, [&](Name Key, Location) { Referenced->insert(Key); });
  }
  return !Referenced->contains(Function.Key);
}

const ProgramNotes::Loops &ProgramNotes::loopsOf(const Body &Code) {
  auto [It, IsNew] = LoopsByBody.try_emplace(&Code);
  if (!IsNew)
    return It->second;
  for (auto [Id, Last] : llvm::enumerate(Code.Blocks))
    for (BlockId Head : Last.Next) {
      if (Head > Id)
        continue;
      SmallVector<uint32_t, 4> &Locals = It->second[Head];
      uint32_t Begin = Code.Blocks[Head].Begin;
      for (const Instruction &I :
           ArrayRef(Code.Instructions).slice(Begin, Last.End - Begin))
        if (I.Op == Opcode::SetLocal && !I.isPointer())
          Locals.push_back(I.Number);
    }
  return It->second;
}

} // namespace culint
