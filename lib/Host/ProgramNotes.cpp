#include "Host/ProgramNotes.h"

namespace culint {

llvm::BitVector &ProgramNotes::visitedIn(Definition Function, Side On) {
  auto [Own, IsNew] = Visited[On == Side::Device].try_emplace(Function.S);
  if (IsNew)
    Own->second = {Function.In,
                   llvm::BitVector(Function.S->Code->Blocks.size())};
  return Own->second.Blocks;
}

bool ProgramNotes::isCovered(Definition Function, Side On) {
  return visitedIn(Function, On).any() && !Spending.of(*Function.S).WasRefused;
}

std::vector<Footprint> ProgramNotes::footprints() {
  DenseMap<const Module *, uint32_t> Members;
  for (const Module *M : P.Members)
    Members.try_emplace(M, Members.size());
  std::vector<Footprint> All;
  for (Side On : {Side::Host, Side::Device})
    for (const auto &[S, Own] : Visited[On == Side::Device])
      // The code for older architectures is no entry.
      if (Members.contains(Own.In) && Own.In->find(S->Key, On) == S)
        All.push_back({Members[Own.In],
                       S->Key,
                       On,
                       Own.Blocks.size(),
                       {Own.Blocks.set_bits_begin(), Own.Blocks.set_bits_end()},
                       Spending.of(*S).WasRefused,
                       WalkedAlone.contains({S, On})});
  for (auto [In, Key] : LeftToOthers)
    if (Members.contains(In))
      All.push_back({.Member = Members[In], .Key = Key, .WasRefused = true});
  return All;
}

bool ProgramNotes::isNeverWritten(Definition Variable) const {
  const Symbol &S = *Variable.S;
  if (S.isReadOnly())
    return true;
  if (!Variable.In->isComplete() ||
      Build.accessesIn(*Variable.In).lookup(S.Key).mayBeWritten())
    return false;
  if (!Variable.In->exports(S, Side::Host))
    return true;
  // A library's users may set its numbers, but hardly its function pointers.
  bool HoldsFunctions =
      llvm::any_of(S.Code.mentions(), [](const Mention &Each) {
        return Each.Op == Opcode::Function;
      });
  return P.isComplete() &&
         (P.Link.Kind == TargetKind::Executable || HoldsFunctions) &&
         !P.mayWrite(S.Key) &&
         llvm::none_of(P.Libraries, [&](const Program *Library) {
           return Library->mayWrite(S.Key);
         });
}

bool ProgramNotes::isUnused(const Symbol &Function) const {
  if (P.Link.Kind != TargetKind::Executable || P.Link.ExportsSymbols ||
      !P.isComplete() || P.HasForeignLibraries || !P.Libraries.empty() ||
      Function.IsRoot || Function.Key.str() == "main")
    return false;
  return !P.names(Function.Key);
}

} // namespace culint
