#include "Exec/Placement.h"
#include "Exec/ValuePool.h"
#include "Rules/Check.h"
#include "Rules/FixVotes.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// The values of cudaMemcpyKind.
constexpr StringLiteral Kinds[] = {
    "cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
    "cudaMemcpyDeviceToDevice"};
constexpr int64_t ToDevice = 1, FromDevice = 2;

/// One end of a copy.
struct End {
  End(const Value &Pointer, bool IsSymbol, bool IsCalledDevice)
      : IsSymbol(IsSymbol), IsCalledDevice(IsCalledDevice),
        IsDevice(IsSymbol || Pointer.ifAlways(isOnDeviceOnly)),
        IsPageable(!IsSymbol && Pointer.ifAlways(isPageable)),
        IsPinned(!IsSymbol && Pointer.ifAlways(isPinned)) {
    if (!IsSymbol && isKnown())
      Example = *Pointer.ifAlways([](const Value &) { return true; });
  }

  bool isKnown() const { return IsDevice || IsPageable || IsPinned; }
  bool isWrong() const {
    return IsCalledDevice ? IsPageable || IsPinned : IsDevice;
  }
  bool fails() const { return IsCalledDevice ? IsPageable : IsSymbol; }

  bool IsSymbol, IsCalledDevice, IsDevice, IsPageable, IsPinned;
  Value Example;
};

struct Copy {
  int64_t Kind;
  End To, From;

  bool fails() const { return To.fails() || From.fails(); }
  bool isReversed() const {
    return To.isWrong() && From.isWrong() &&
           To.IsCalledDevice != From.IsCalledDevice;
  }
  /// With pinned memory the runtime puts up with it, so only a copy that is
  /// plainly back to front counts.
  bool isFaulty() const {
    return fails() ||
           (To.isWrong() && From.isWrong() && To.IsPinned != From.IsPinned);
  }
  const End &wrongEnd() const {
    return From.fails() || (!fails() && From.IsDevice) ? From : To;
  }
  bool isKnown() const { return To.isKnown() && From.isKnown(); }
  StringRef kindOfPointers() const {
    if (!isKnown())
      return "cudaMemcpyDefault";
    return Kinds[(To.IsDevice ? ToDevice : 0) |
                 (From.IsDevice ? FromDevice : 0)];
  }
};

Location originOf(const Value &V) {
  const Step *First = V.origin();
  return First ? First->Where : Location();
}

constexpr StringLiteral Topic = "direction";

class DirectionCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onTransfer(FlowPoint &, const Value &Pointer) override {
    if (const Value *Buffer = Pointer.ifAlways(isOnDeviceOnly))
      GivenToKernels.insert(originOf(*Buffer));
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (!E.does(Primitive::Copy) || !E.Is.has(Operand::Direction) ||
        At.side() != Side::Host)
      return;
    std::optional<int64_t> Kind = E[Operand::Direction].asInteger();
    if (!Kind || *Kind < 0 || *Kind >= std::ssize(Kinds))
      return conclude(At.here(), Kind ? Conclusion::safe()
                                      : Conclusion::unknown(
                                            causeOf(E[Operand::Direction])));
    Copy Made{
        *Kind,
        End(E.subject(), E.Is.SymbolEnd == Operand::Subject, *Kind & ToDevice),
        End(E[Operand::From], E.Is.SymbolEnd == Operand::From,
            *Kind & FromDevice)};
    CallSite Site(At, E.Callee, {Made.To.Example, Made.From.Example});
    if (!Made.isFaulty()) {
      for (auto [Which, Own] :
           {std::pair(Operand::Subject, &Made.To), {Operand::From, &Made.From}})
        if (!Own->IsSymbol)
          suspectsIn(At, E[Which], [](const Value &) { return false; });
      return suppress(voteOn(Topic, Site.Where, ""));
    }
    FixRequest Wanted = fixFor(At, Site, E.Is.IsPitched, Made);
    suppress(voteOn(Topic, Site.Where, Wanted.Title));
    const End &Wrong = Made.wrongEnd();
    once(At, {Wrong.Example},
         {Site.Where, routeOf({Made.To.Example, Made.From.Example})},
         [=, this] {
           Site.propose(reportCopy(Site, Made), Wanted,
                        comesFromCaller(Made.To.Example) ||
                            comesFromCaller(Made.From.Example));
         });
  }

private:
  Finding &reportCopy(const CallSite &Site, const Copy &Made) {
    const End &To = Made.To, &From = Made.From;
    const End &Wrong = Made.wrongEnd();
    Finding &F =
        report("reversed", Site.Where,
               formatv("{0} is a copy of kind {1}, but its {2} is {3}",
                       quoted(Site.Function), Kinds[Made.Kind],
                       &Wrong == &From ? "source" : "destination",
                       Wrong.IsSymbol ? "a device variable"
                                      : describe(memoryAt(Wrong.Example))));
    if (!Made.fails())
      F.Severity = Level::Warning;
    for (const End *Each : {&To, &From})
      if (Each->Example.Trace)
        noteSteps(F, ArrayRef(stepsTo(Each->Example.Trace)).take_front());
    F.Help.push_back(
        Made.isKnown()
            ? formatv("use {0}, or cudaMemcpyDefault; or swap the first "
                      "two arguments if they are what is wrong",
                      Made.kindOfPointers())
                  .str()
            : "use cudaMemcpyDefault, which goes by the pointers");
    return F;
  }

  /// Where the kind is the reverse of the pointers, either may be the slip.
  /// Nobody copies from a buffer that nothing has written; failing that, a copy
  /// most likely fetches what a kernel has had, and sends what none has.
  FixRequest fixFor(FlowPoint &At, const CallSite &Site, bool IsPitched,
                    const Copy &Made) const {
    auto IsBlank = [&](const End &Each) {
      const Region *Buffer = Each.Example.target();
      return Buffer && Each.Example.Number->isConstant() &&
             Buffer->DeviceWrites == 0 && !Buffer->IsOlder &&
             !At.hasEscaped(*Buffer) &&
             At.peek(Each.Example, 1).is(Value::Kind::Unset);
    };
    bool ToIsBlank = IsBlank(Made.To), FromIsBlank = IsBlank(Made.From);
    bool IsSure = ToIsBlank != FromIsBlank, Swaps = false;
    if (Made.isReversed() && !Made.To.IsSymbol && !Made.From.IsSymbol) {
      const End &OnDevice = Made.To.IsDevice ? Made.To : Made.From;
      bool Fetches = GivenToKernels.contains(originOf(OnDevice.Example));
      Swaps = IsSure ? FromIsBlank : Fetches == Made.To.IsDevice;
      IsSure |= !Swaps && !Made.fails();
    } else {
      IsSure =
          (IsSure && ToIsBlank) || (Made.isKnown() && Made.To.IsCalledDevice &&
                                    Made.From.IsCalledDevice);
    }
    FixRequest Wanted{.IsSafe = IsSure, .Ballot = ballotOn(Topic, Site.Where)};
    if (!Swaps) {
      Wanted.Title = "use " + Made.kindOfPointers().str();
      Wanted.Changes = {Site.change(Change::Kind::ReplaceArgument, {},
                                    Kinds[Made.Kind], Made.kindOfPointers())};
      Wanted.Words = {{Name(Made.kindOfPointers())}};
    } else if (!IsPitched) {
      Wanted.Title = "swap the destination and the source";
      Wanted.Changes = {Site.change(Change::Kind::SwapArguments)};
    }
    return Wanted;
  }

  /// By where they are allocated.
  std::set<Location> GivenToKernels;
};

constexpr StringLiteral Patterns[] = {"reversed"};

} // namespace

extern const Rule MemcpyDirection = {"memcpy-direction", Level::Error,
                                     "A copy's kind contradicts its pointers",
                                     Patterns, create<DirectionCheck>};

} // namespace culint
