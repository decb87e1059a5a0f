#include "Rules/UnsetVariableCheck.h"

#include "Exec/ValuePool.h"
#include "Rules/AccessWording.h"
#include "Rules/Wording.h"

namespace culint {

Consumer consumerOf(const Frame &F) {
  const Instruction &Read = *F.At;
  if (Read.Op != Opcode::Load && Read.Op != Opcode::GetLocal)
    return Consumer::None;
  ArrayRef<Instruction> All = F.code().Instructions;
  Register Own = F.position();
  for (const Instruction &I : All.drop_front(Own + 1).take_front(48)) {
    auto At = static_cast<Register>(&I - All.data());
    if (I.A != Own && I.B != Own)
      continue;
    if (I.Op == Opcode::Convert) {
      Own = At;
      continue;
    }
    if (I.Op == Opcode::SetLocal)
      return llvm::any_of(All,
                          [&](const Instruction &Each) {
                            return Each.Op == Opcode::GetLocal &&
                                   Each.Number == I.Number;
                          })
                 ? Consumer::Other
                 : Consumer::None;
    if (I.Op != Opcode::Binary)
      return Consumer::Other;
    // As in `beta * c[i]`, with a `beta` of zero.
    if (I.is(BinaryOperator::Multiply) && I.A < F.position() && F[I.A].isNull())
      return Consumer::None;
    bool IsStoredBack = llvm::any_of(
        All.drop_front(At).take_front(3), [&](const Instruction &Each) {
          return Read.Op == Opcode::Load
                     ? Each.Op == Opcode::Store && Each.A == Read.A
                     : Each.Op == Opcode::SetLocal &&
                           Each.Number == Read.Number;
        });
    return IsStoredBack ? Consumer::Update : Consumer::Arithmetic;
  }
  return Consumer::Other;
}

bool mayBeSkipped(PathCondition Path, bool AllowsData) {
  return llvm::any_of(assumptionsOf(Path), [&](const Assumption *Each) {
    const Term *Holds = Each->Holds;
    if (Each->K == Assumption::Kind::Given || !Each->MayGuard)
      return false;
    // As in `if (step > 0)`, where step 0 writes it further down.
    if (Holds->has(FreeVariable::Kind::Iteration) &&
        !Holds->varies(ByThread | ByBlock))
      return true;
    return Each->IsOnDevice && Holds->hasOpaque() &&
           !(AllowsData && Holds->varies(ByThread | ByData));
  });
}

static Name nameOfLocal(const Frame &F) {
  for (const Instruction &I : F.code().Instructions)
    if (I.Op == Opcode::SetLocal && I.Number == F.At->Number)
      return I.Label;
  return {};
}

void UnsetVariableCheck::onUnsetRead(FlowPoint &At, const Value &Address) {
  Consumer By =
      At.frame().isProjectCode() ? consumerOf(At.frame()) : Consumer::None;
  if (By < Consumer::Arithmetic || Copies.contains(Address.target()) ||
      mayBeSkipped(At.path(), /*AllowsData=*/true))
    return;
  Name Variable =
      Address.target() ? bufferName(Address) : nameOfLocal(At.frame());
  Reporter Report = [=, this, Where = At.here(), In = &At.function()] {
    Finding &F = report("local", Where,
                        (Variable ? quoted(Variable) : "a variable") +
                            " is read before anything has set it");
    F.Cause = causeAt(In->Where) + Variable.str().str();
    F.Help.emplace_back("give it a first value where it is declared; for an "
                        "array, '= {}' sets all elements to zero");
  };
  // A later pass over its loop sees what this one has stored, and takes this
  // back.
  if (By == Consumer::Update)
    FirstIterations.emplace_back(At.here(), std::move(Report));
  else
    once(At, Suspect(), {At.here()}, std::move(Report));
}

void UnsetVariableCheck::noteCopy(FlowPoint &At, const MemoryUse &Used) {
  if (At.frame().At->Op == Opcode::Copy && Used.How == Use::Write &&
      Used.Address.target())
    Copies.insert(Used.Address.Target);
}

void UnsetVariableCheck::checkPointer(FlowPoint &At, const Value &Pointer,
                                      Location Place, Name By) {
  const Term *Base = Pointer.target() ? Pointer.Target->Base : nullptr;
  if (!Base || !Place || Pointer.Taken != Side::Host ||
      !Base->is(Term::Kind::Variable) ||
      Base->Variable->Why.Is != Reason::Uninitialised || Base->varies(Unclear))
    return;
  auto [First, IsNew] = UnsetPointers.try_emplace(Base, Place);
  once(At, Suspect(), {Place}, [=, this, Cause = First->second] {
    Finding &F =
        report("pointer", Place,
               quoted(By) + " is given a pointer that nothing has set");
    F.Cause = causeAt(Cause);
    noteSteps(F, stepsTo(Pointer.Trace));
    F.Help.emplace_back("allocate it first; a helper that does so must take "
                        "the pointer by reference, or return it");
  });
}

void UnsetVariableCheck::onWalkEnd() {
  for (auto &[Where, Report] : FirstIterations) {
    reportOn({Where}, {}, {}, Report);
    conclude(Where, {Conclusion::Kind::Faulty});
  }
  FirstIterations.clear();
  UnsetPointers.clear();
  Copies.clear();
}

} // namespace culint
