#include "Exec/OptionLoops.h"

#include "Exec/Machine.h"

namespace culint {

/// Whether \p T is \p Old, or an input that has just been read.
static bool isOldOrRead(const Term *T, const Term *Old, bool &IsRead) {
  if (T == Old)
    return true;
  if (T->is(Term::Kind::Select))
    return isOldOrRead(T->Operands[1], Old, IsRead) &&
           isOldOrRead(T->Operands[2], Old, IsRead);
  if (T->is(Term::Kind::Wrap))
    return isOldOrRead(T->Operands[0], Old, IsRead);
  return IsRead = T->is(Term::Kind::Variable) && T->Variable->IsReadAgain;
}

void OptionLoop::noteIteration(const PathState &Head, const PathState &Back) {
  for (const Loop::Carried &Each : L.Locals) {
    const Term *Old = Head.Locals[Each.Local].term(),
               *New = Back.Locals[Each.Local].term();
    if (bool IsRead = false; Old && New && Entry[Each.Local].term() &&
                             Each.Type.integerBits() >= 32 &&
                             isOldOrRead(New, Old, IsRead) && IsRead)
      Options.push_back(&Each);
  }
}

void OptionLoop::leave(BlockWalker::Edges &Exits) {
  // Within another loop, it would be another input each time.
  if (M.OpenSummaries != 0)
    return;
  for (const Loop::Carried *Each : Options) {
    auto NewInput = [&](FreeVariable Is, Bounds Range) {
      Is.K = FreeVariable::Kind::Input;
      Is.Why = {Reason::Caller, Each->Spelling, M.Stack.here()};
      return M.Terms.variable(Is, Range);
    };
    Value Option = Entry[Each->Local];
    const Term *Typed =
        NewInput({.Spelling = Each->Spelling}, Bounds::of(Each->Type));
    Option.Number = M.Terms.select(
        M.Terms.truthOf(NewInput({.Usual = 0}, {0, 1})), Typed, Option.Number);
    M.Reads.Inputs[keyOfCarried(M.Stack.Top->Key, L, *Each)] = Option.Number;
    for (BlockWalker::Edge &Exit : Exits)
      Exit.State.Locals.edit(Each->Local) = Option;
  }
}

} // namespace culint
