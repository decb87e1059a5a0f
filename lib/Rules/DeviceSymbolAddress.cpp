#include "Program/Placement.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class SymbolAddressCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAccess(FlowPoint &At, const Value &Address, Name) override {
    if (At.side() == Side::Device)
      if (const Value *StandIn = Address.ifAlways(isStandIn))
        reportPointer(At, *StandIn, "accessed on the device here");
  }

  void onKnownCall(FlowPoint &At, const KnownFunction &Known,
                   const Symbol &Callee, const Call &C) override {
    if (At.side() != Side::Host || Known.isPlainC() ||
        Known.Does < Effect::Copies || Known.Does > Effect::MapsAddress)
      return;
    for (size_t Index : {Known.First, Known.Second}) {
      bool IsSymbol = Index == Known.First
                          ? Known.Does == Effect::CopiesToSymbol
                          : Known.Does == Effect::CopiesFromSymbol ||
                                Known.Does == Effect::MapsAddress;
      if (IsSymbol)
        checkSymbol(At, Callee, C[Index], Callee.Shapes.str()[Index]);
      else if (const Value *StandIn = C[Index].ifAlways(isStandIn);
               StandIn && Known.Does != Effect::MapsAddress)
        reportPointer(At, *StandIn,
                      "given to " + quoted(Callee.Spelling) + " here");
    }
  }

private:
  void reportPointer(FlowPoint &At, const Value &V, std::string Use) {
    std::vector<Step> Steps = stepsTo(V.Trace);
    if (Steps.empty())
      return;
    const Step *Crossing = At.side() == Side::Device ? crossingOf(V) : nullptr;
    Location Place = Crossing ? Crossing->Where : At.here();
    once(At, Place, [=, this, Use = std::move(Use), Where = At.here()] {
      const Symbol &Variable = *V.Target->Variable.S;
      Finding &F = report("as-pointer", Place,
                          "the host's address of " + describe(Variable) +
                              " is used as a device pointer");
      noteSteps(F, Steps);
      if (Where != Place)
        F.Notes.push_back({Where, Use});
      F.Help.push_back(
          formatv("ask for the device's address, and use that:\nvoid "
                  "*address;\ncudaGetSymbolAddress(&address, {0});",
                  Variable.Spelling.str()));
    });
  }

  /// The overload for variables takes a reference, so it makes a pointer that
  /// it is given the symbol.
  void checkSymbol(FlowPoint &At, const Symbol &Callee, const Value &Given,
                   char Shape) {
    if (Shape != ReferenceShape || !Given.ifAlways([](const Value &V) {
          return V.is(Value::Kind::Address) && V.Target->isPageable();
        }))
      return;
    Value Inside = At.read(Given, sizeof(void *));
    if (const Value *StandIn = Inside.ifAlways(isStandIn))
      once(At, At.here(),
           [this, &Variable = *StandIn->Target->Variable.S, Where = At.here(),
            Function = Callee.Spelling] {
             report("address-as-symbol", Where,
                    quoted(Function) + " is given a pointer to " +
                        describe(Variable) + ", not the variable")
                 .Help.push_back("pass " + quoted(Variable.Spelling) +
                                 " itself, without '&'; a part of it is "
                                 "reached by the offset argument");
           });
  }
};

constexpr StringLiteral Patterns[] = {"as-pointer", "address-as-symbol"};

} // namespace

extern const Rule DeviceSymbolAddress = {
    "device-symbol-address", Level::Error,
    "A device variable's host address is used as a device pointer, or &symbol "
    "is given as the symbol",
    Patterns, create<SymbolAddressCheck>};

} // namespace culint
