#include "Exec/Placement.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class HostMemoryCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (!E.does(Primitive::Register))
      return;
    Value Pointer = E.subject();
    for (const Value &V : Pointer.options())
      if (memoryAt(V) == Memory::HostStatic && V.Target->Variable)
        suppress(Pins + V.Target->Variable.S->Key.str());
      else if (!V.isNull() && memoryAt(V) == Memory::Unknown &&
               !At.isDeadCode())
        suppress(PinsUnknown);
    suppress(PinsAny);
  }

  void onDecision(FlowPoint &At, const Term *Condition) override {
    if (At.asksForPageableAccess(Condition))
      suppress(AsksDevice);
  }

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    // A variable of the device's needs no check.
    const Region *Only = Used.Address.target();
    if (At.side() != Side::Device || (Only && Only->In >= Memory::DeviceStack))
      return;
    for (const Suspect &Wrong : suspectsIn(At, Used.Address, isPageable))
      if (At.launch() && crossingOf(Wrong.Is))
        checkAccess(At, Wrong);
  }

private:
  /// Memory may be pinned in a function that is analysed apart from the launch.
  static constexpr StringLiteral Pins = "pins ", PinsAny = "pins something",
                                 PinsUnknown = "pins what is not known";
  /// So may the device be asked whether it can use pageable memory.
  static constexpr StringLiteral AsksDevice = "goes by the device's answer";

  void checkAccess(FlowPoint &At, const Suspect &Wrong) {
    const Value &V = Wrong.Is;
    bool MayHaveAsked = !At.isFromMain();
    for (const Assumption *Each : assumptionsOf(At.launch()->Path)) {
      if (At.asksForPageableAccess(Each->Holds))
        return conclude(At.here(), Conclusion::safe());
      MayHaveAsked |=
          Each->K != Assumption::Kind::Given && Each->Holds->hasOpaque();
    }
    if (V.Guard && At.asksForPageableAccess(V.Guard))
      return conclude(At.here(), Conclusion::safe());
    once(At, Wrong, {placeOf(V, At.launch()->Where), routeOf(V)},
         [this, V, MayHaveAsked, Run = At.launch(), Access = At.here(),
          HasEscaped = At.hasEscaped(*V.Target)] {
           if (V.Target->MayBeRegistered)
             return;
           Finding &F =
               reportAccess(V, *crossingOf(V), *Run, Access, HasEscaped);
           if (MayHaveAsked)
             F.SuppressedBy.push_back(AsksDevice.str());
         });
  }

  static StringRef patternOf(const Value &V, const Step &Crossing) {
    for (const Step *S = &Crossing; S; S = S->Previous) {
      if (S->K == Step::Kind::Stored)
        return S->Subject.str() == "this" ? "captured-this" : "field";
      if (S->K == Step::Kind::Copied)
        return "field";
    }
    return V.Target->In == Memory::HostStack && V.isAtStart() ? "reference"
                                                              : "pointer";
  }

  Finding &reportAccess(const Value &V, const Step &Crossing, const Launch &Run,
                        Location Access, bool HasEscaped) {
    StringRef Pattern = patternOf(V, Crossing);
    Finding &F =
        report(Pattern, placeOf(V, Run.Where),
               "kernel " + quoted(Run.Spelling) + " accesses " +
                   (V.Target->In == Memory::HostStatic && !V.Target->Variable
                        ? "a string literal of the host"
                        : describe(V.Target->In)));
    if (Definition Global = V.Target->Variable)
      F.SuppressedBy = {(Pins + Global.S->Key.str()).str(), PinsUnknown.str()};
    else if (V.Target->IsOlder || HasEscaped)
      F.SuppressedBy = {(V.Target->IsOlder ? PinsAny : PinsUnknown).str()};
    noteSteps(F, stepsTo(V.Trace));
    if (Access)
      F.Notes.push_back({Access, "accessed here"});
    if (Pattern == "captured-this")
      F.Help.emplace_back(
          "the lambda uses members through the host's 'this'; copy them to "
          "local variables first, or capture [*this]");
    else if (Pattern == "reference")
      F.Help.emplace_back("pass it by value, or put it in memory from "
                          "cudaMalloc or cudaMallocManaged");
    else
      F.Help.emplace_back("copy it to memory from cudaMalloc and pass that "
                          "pointer, or allocate it with cudaMallocManaged");
    F.Help.emplace_back("as it is, it works only where the GPU can read "
                        "pageable memory (HMM or ATS)");
    return F;
  }
};

constexpr StringLiteral Patterns[] = {"pointer", "field", "reference",
                                      "captured-this"};

} // namespace

extern const Rule HostMemoryInKernel = {
    "host-memory-in-kernel", Level::Error,
    "A kernel reads or writes pageable host memory", Patterns,
    create<HostMemoryCheck>};

} // namespace culint
