#include "Rules/ConflictWording.h"

#include "Models/NamePatterns.h"
#include "Rules/Wording.h"

namespace culint {

std::string describe(const Work &W) {
  if (!W.Spelling)
    return "host code";
  return W.IsKernel ? "kernel " + quoted(W.Spelling)
                    : quoted(plainName(W.Spelling.str()));
}

StringRef describe(Use How) {
  return How == Use::Read ? "reads" : How == Use::Write ? "writes" : "updates";
}

ArrayRef<CallPlace> callsApart(const Work &W, const Work &Other) {
  size_t Common = 0;
  while (Common + 1 < std::min(W.Calls.size(), Other.Calls.size()) &&
         W.Calls[Common].Where == Other.Calls[Common].Where)
    ++Common;
  return ArrayRef(W.Calls).drop_front(Common);
}

void noteCalls(Finding &F, const Work &W, const Work &Other) {
  ArrayRef<CallPlace> Calls = callsApart(W, Other);
  SmallVector<Step> Steps;
  for (size_t Inner = Calls.size() - 1; Inner != 0; --Inner)
    Steps.push_back(
        {Step::Kind::InCall, Calls[Inner - 1].Where, Calls[Inner].In});
  noteSteps(F, Steps);
}

void noteCircumstances(Finding &F, const Conflict &Found) {
  if (const Step *Wait = Found.WrongWait; Wait && Wait->Where)
    F.Notes.push_back({Wait->Where, quoted(plainName(Wait->Subject.str())) +
                                        " does not wait for " +
                                        describe(*Found.Earlier)});
  if (const Symbol *Variable = Found.LaterUse->Buffer->Variable.S)
    return F.Notes.push_back(
        {Variable->Where, "the memory is that of " + describe(*Variable)});
  std::vector<Step> Steps = stepsTo(Found.LaterUse->Trace);
  if (!Steps.empty() && Steps[0].K == Step::Kind::Allocated)
    F.Notes.push_back(
        {Steps[0].Where, "the memory is allocated by " +
                             quoted(plainName(Steps[0].Subject.str()))});
}

} // namespace culint
