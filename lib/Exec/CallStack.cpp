#include "Exec/CallStack.h"

namespace culint {

const Frame &CallStack::projectFrame() const {
  const Frame *F = Top;
  while (F->Caller && !F->isProjectCode())
    F = F->Caller;
  return *F;
}

Location CallStack::here() const {
  if (!Top)
    return {};
  const Frame &F = projectFrame();
  return F.isProjectCode() && F.At ? F.At->Where : Location();
}

std::vector<Location> CallStack::callsFrom(unsigned Depth) const {
  std::vector<Location> Calls;
  for (const Frame *F = projectFrame().Caller; F && F->Depth >= Depth;
       F = F->Caller)
    if (!F->Function.S->IsLibrary && F->At && F->At->Where)
      Calls.insert(Calls.begin(), F->At->Where);
  return Calls;
}

CallPath CallStack::devicePath() const {
  CallPath Path;
  for (const Frame *F = Top; F && F->On == Side::Device; F = F->Caller) {
    if (!F->Model)
      Path.push_back({F->Function.S, F->position()});
    if (F->Function.S->isKernel())
      break;
  }
  std::reverse(Path.begin(), Path.end());
  return Path;
}

Name CallStack::nameOfPlace(Register Address) const {
  while (Address != NoRegister) {
    const Instruction &I = Top->code().Instructions[Address];
    if (I.Op == Opcode::Global) {
      const Symbol *S = module().find(I.Label, side());
      return S ? S->Spelling : Name();
    }
    if (I.isCall() || I.Op == Opcode::Text)
      break;
    if (I.Label)
      return I.Label;
    Address = I.A;
  }
  return {};
}

} // namespace culint
