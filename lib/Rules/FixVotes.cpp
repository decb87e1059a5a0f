#include "Rules/FixVotes.h"

#include "Facts/OwnFunctions.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {

std::string ballotOn(StringRef Topic, Location Where) {
  return ("vote on " + Topic + " at " + causeAt(Where)).str();
}

CallSite::CallSite(const FlowPoint &At, const Symbol &Callee,
                   ArrayRef<Value> Pointers)
    : Where(At.here()), Function(Callee.Spelling), In(&At.module()),
      IsInDeviceCode(At.function().In != Space::Host),
      IsGuarded(llvm::any_of(Pointers,
                             [&](const Value &V) { return At.isGuarded(V); })),
      SeesAllCallers(At.program().isComplete() &&
                     At.program().Link.Kind != TargetKind::Archive &&
                     At.program().Link.Kind != TargetKind::SharedLibrary),
      IsStandIn(Callee.LibraryName.str().starts_with(StandInPrefix)) {}

void CallSite::propose(Finding &F, FixRequest Wanted,
                       bool DependsOnCaller) const {
  if (IsStandIn || (DependsOnCaller && !SeesAllCallers))
    return;
  Wanted.IsSafe &= !DependsOnCaller && !IsGuarded;
  F.RequestedFix = std::move(Wanted);
}

bool comesFromCaller(const Value &Pointer) {
  return llvm::any_of(Pointer.options(), [](const Value &Option) {
    unsigned Depth = 0;
    for (const Step &S : stepsTo(Option.Trace))
      if (S.K == Step::Kind::Passed)
        ++Depth;
      else if (S.K == Step::Kind::Returned && Depth != 0)
        --Depth;
    return Depth != 0;
  });
}

} // namespace culint
