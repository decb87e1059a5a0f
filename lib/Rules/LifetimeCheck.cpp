#include "Rules/LifetimeCheck.h"

#include "Rules/Wording.h"

namespace culint {

StringRef describeResource(const Region &R) {
  return R.K == Region::Kind::Handle ? "a handle"
         : R.In == Memory::Unknown   ? "memory"
                                     : describe(R.In);
}

static void noteHistory(Finding &F, const Value &Pointer, const Step &FreedAt) {
  constexpr unsigned MaxCalls = 2;
  if (const Step *First = Pointer.origin();
      First &&
      (First->K == Step::Kind::Allocated || First->K == Step::Kind::Created))
    noteSteps(F, *First);
  F.Notes.push_back(
      {FreedAt.Where,
       (Pointer.Target->K == Region::Kind::Handle ? "destroyed" : "freed") +
           (" here, by " + quoted(FreedAt.Subject))});
  unsigned Left = MaxCalls;
  for (const Step *Call = FreedAt.Previous; Call && Left-- != 0;
       Call = Call->Previous)
    F.Notes.push_back(
        {Call->Where, "that comes of this call, or of this object's end"});
}

bool LifetimeCheck::isPlainlyAlive(FlowPoint &At, const Value &Pointer) {
  bool IsOwned = false;
  for (const Value &Option : Pointer.options()) {
    if (!Option.target())
      continue;
    if (Lifetime Own = At.lifetimeOf(*Option.Target);
        Own.IsFreed || Own.MayBeFreed)
      return false;
    IsOwned |= Option.Target->IsOwned;
  }
  if (IsOwned)
    conclude(At.here(), Conclusion::safe());
  return true;
}

void LifetimeCheck::checkAlive(FlowPoint &At, const Value &Pointer,
                               Location Place, const FreedReporter &Report) {
  TermPool &Terms = At.solver().Terms;
  for (Value Option : Pointer.options()) {
    const Region *R = Option.target();
    if (!R || (!R->IsOwned && !At.lifetimeOf(*R).IsFreed))
      continue;
    Lifetime Own = At.lifetimeOf(*R);
    bool IsExact =
        !Pointer.is(Value::Kind::PointsToSet) || Pointer.HasExactGuards;
    const Term *IsGone = !Own.IsFreed ? Terms.Zero
                         : IsExact && Option.Guard
                             ? Terms.all({Own.IsFreed, Option.Guard})
                             : Own.IsFreed;
    std::optional<bool> Known = At.solver().decide(At.path(), IsGone);
    if (Known == false || !IsExact) {
      conclude(At.here(), Known == false && !Own.MayBeFreed
                              ? Conclusion::safe()
                              : Conclusion::unknown({Reason::Element}));
      continue;
    }
    Option.Guard = Known ? nullptr : IsGone;
    // All that is done with it afterwards has one cause.
    once(At, Suspect{Option, !Known}, {Place, {Own.FreedAt->Where}}, [=] {
      Finding &F = Report(Option, *Own.FreedAt);
      const Step *First = Option.origin();
      F.Cause = causeAt(Own.FreedAt->Where) +
                causeAt(First ? First->Where : Location()) +
                causeAt(Own.FreedAt->Previous ? Own.FreedAt->Previous->Where
                                              : Location());
      noteHistory(F, Option, *Own.FreedAt);
    });
  }
}

} // namespace culint
