#include "Exec/Placement.h"
#include "Rules/AddressGetters.h"
#include "Rules/Check.h"
#include "Rules/FixVotes.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class SymbolAddressCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    if (At.side() == Side::Device)
      checkPointer(At, Used.Address, "accessed on the device here");
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    bool IsTransfer = E.does(Primitive::Copy) || E.does(Primitive::Fill);
    if (At.side() != Side::Host || E.Is.By != Performer::Cuda ||
        (!IsTransfer && !E.does(Primitive::Map)))
      return;
    for (Operand End : {Operand::Subject, Operand::From})
      if (E.Is.SymbolEnd == End)
        checkSymbol(At, E, End);
      else if (IsTransfer)
        checkPointer(At, E[End],
                     "given to " + quoted(E.Callee.Spelling) + " here");
  }

private:
  /// Only a use that names a device variable counts as a check.
  void checkPointer(FlowPoint &At, const Value &Pointer, const Twine &Use) {
    if (llvm::any_of(Pointer.options(), [](const Value &V) {
          return memoryAt(V) == Memory::DeviceStatic;
        }))
      for (const Suspect &Wrong : suspectsIn(At, Pointer, isStandIn))
        reportPointer(At, Wrong, Use.str());
  }

  void reportPointer(FlowPoint &At, const Suspect &Wrong, std::string Use) {
    const Value &V = Wrong.Is;
    std::vector<Step> Steps = stepsTo(V.Trace);
    if (Steps.empty())
      return;
    const Step *Crossing = At.side() == Side::Device ? crossingOf(V) : nullptr;
    Location Place = Crossing ? Crossing->Where : At.here();
    once(At, Wrong, {Place, routeOf(V)},
         [=, this, Use = std::move(Use), Where = At.here(), P = &At.program()] {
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
           for (const Module *M : P->Members)
             if (!F.RequestedFix &&
                 M->Build.Source == Steps.front().Where.File.str())
               F.RequestedFix = fixPointer(*M, Variable, Steps);
         });
  }

  /// Only where the address goes straight to its use. One that is passed to the
  /// project's functions may serve as the symbol too, and the device's cannot.
  static std::optional<FixRequest> fixPointer(const Module &Taker,
                                              const Symbol &Variable,
                                              ArrayRef<Step> Steps) {
    FixRequest Wanted{.Title =
                          "get the device's address with cudaGetSymbolAddress",
                      .IsSafe = true};
    if (Steps.size() > 1 && Steps[1].K != Step::Kind::Launched)
      return std::nullopt;
    Location Use = Steps.front().Where;
    for (Location First : hostAddressesOf(Taker, Variable))
      if (First.File == Use.File)
        return callAddressGetter(Taker, Variable, Use, First, Wanted)
                   ? std::optional(Wanted)
                   : std::nullopt;
    return std::nullopt;
  }

  /// The overload for variables takes a reference, so it makes a pointer that
  /// it is given the symbol.
  void checkSymbol(FlowPoint &At, const EffectCall &E, Operand End) {
    const Symbol &Callee = E.Callee;
    uint32_t Index = *E.indexOf(End);
    if (Callee.Declared.shapeOf(Index) != ReferenceShape ||
        !E[End].ifAlways([](const Value &V) {
          return V.target() && V.Target->isPageable();
        }))
      return;
    Value Inside = At.peek(E[End], PointerSize);
    const Value *StandIn = Inside.ifAlways(isStandIn);
    if (!StandIn)
      return;
    CallSite Site(At, Callee);
    once(At, {*StandIn}, {Site.Where, routeOf(*StandIn)},
         [=, this, &Variable = *StandIn->Target->Variable.S,
          IsStart = StandIn->isAtStart()] {
           Finding &F =
               report("address-as-symbol", Site.Where,
                      quoted(Site.Function) + " is given a pointer to " +
                          describe(Variable) + ", not the variable");
           F.Help.push_back("pass " + quoted(Variable.Spelling) +
                            " itself, without '&'; a part of it is "
                            "reached by the offset argument");
           if (IsStart)
             F.RequestedFix = {.Title = "leave out the '&'",
                               .IsSafe = true,
                               .Changes = {Site.change(
                                   Change::Kind::RemoveAddressOf, {Index})}};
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
