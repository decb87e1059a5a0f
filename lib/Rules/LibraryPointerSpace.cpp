#include "Exec/Placement.h"
#include "Exec/ValuePool.h"
#include "Rules/AccessWording.h"
#include "Rules/Check.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class LibraryPointerCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (!E.Is.isOfWork() || At.side() == Side::Device || E.subject().isNull())
      return;
    std::optional<int64_t> OnDevice =
        E.Is.has(Operand::OnDevice) ? E[Operand::OnDevice].asInteger() : 1;
    if (OnDevice != 0 && OnDevice != 1)
      return conclude(At.here(),
                      Conclusion::unknown(causeOf(E[Operand::OnDevice])));
    bool WantsDevice = OnDevice == 1;
    bool IsByMode = E.Is.has(Operand::OnDevice) &&
                    E.Is.find(Operand::OnDevice)->K != Expression::Kind::Number;
    auto IsWrong = [&](const Value &V) {
      return WantsDevice ? (isPageable(V) || isStandIn(V)) : isOnDeviceOnly(V);
    };
    for (const Suspect &Each : suspectsIn(At, E.subject(), IsWrong))
      once(At, Each,
           {At.here(), routeOf(Each.Is), WantsDevice ? "device" : "host"},
           [=, this, Where = At.here(), By = E.Callee.Spelling,
            Role = describeParameter(E)] {
             Finding &F = report(
                 IsByMode      ? "pointer-mode"
                 : WantsDevice ? "host-pointer"
                               : "device-pointer",
                 Where,
                 quoted(By) + " needs its " + Role +
                     (WantsDevice ? " on the device" : " on the host") +
                     (IsByMode ? " in this handle's pointer mode" : "") +
                     ", but it is in " +
                     (WantsDevice ? "the host's memory" : "device memory"));
             noteSteps(F, stepsTo(Each.Is.Trace));
             F.Help.emplace_back(
                 WantsDevice ? "copy it to the device, and pass that copy"
                             : "pass the address of a variable on the host");
             if (IsByMode)
               F.Help.emplace_back("or set the handle's pointer mode to match");
           });
  }
};

constexpr StringLiteral Patterns[] = {"host-pointer", "device-pointer",
                                      "pointer-mode"};

} // namespace

extern const Rule LibraryPointerSpace = {
    "library-pointer-space", Level::Error,
    "A CUDA library is given a pointer into the wrong kind of memory", Patterns,
    create<LibraryPointerCheck>};

} // namespace culint
