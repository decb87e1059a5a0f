#include "Program/Placement.h"
#include "Rules/Check.h"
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

class DirectionCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onKnownCall(FlowPoint &At, const KnownFunction &Known,
                   const Symbol &Callee, const Call &C) override {
    std::optional<int64_t> Kind =
        Known.Kind ? C[Known.Kind].asInteger() : Known.NamedKind;
    if ((!Known.Kind && !Known.NamedKind) || !Kind || *Kind < 0 ||
        *Kind >= std::ssize(Kinds) || At.side() != Side::Host)
      return;
    End To(C[Known.First], Known.Does == Effect::CopiesToSymbol,
           *Kind & ToDevice);
    End From(C[Known.Second], Known.Does == Effect::CopiesFromSymbol,
             *Kind & FromDevice);
    // With pinned memory the runtime puts up with it, so only a copy that is
    // plainly back to front counts.
    bool Fails = To.fails() || From.fails();
    if (!Fails &&
        !(To.isWrong() && From.isWrong() && To.IsPinned != From.IsPinned))
      return;
    once(At, At.here(),
         [=, this, Where = At.here(), Function = Callee.Spelling] {
           const End &Wrong =
               From.fails() || (!Fails && From.IsDevice) ? From : To;
           Finding &F = report(
               "reversed", Where,
               formatv("{0} is a copy of kind {1}, but its {2} is {3}",
                       quoted(Function), Kinds[*Kind],
                       &Wrong == &From ? "source" : "destination",
                       Wrong.IsSymbol ? "a device variable"
                                      : describe(memoryAt(Wrong.Example))));
           if (!Fails)
             F.Severity = Level::Warning;
           for (const End *Each : {&To, &From})
             if (Each->Example.Trace)
               noteSteps(F,
                         ArrayRef(stepsTo(Each->Example.Trace)).take_front());
           F.Help.push_back(
               To.isKnown() && From.isKnown()
                   ? formatv("use {0}, or cudaMemcpyDefault; or swap the first "
                             "two arguments if they are what is wrong",
                             Kinds[(To.IsDevice ? ToDevice : 0) |
                                   (From.IsDevice ? FromDevice : 0)])
                         .str()
                   : "use cudaMemcpyDefault, which goes by the pointers");
         });
  }
};

constexpr StringLiteral Patterns[] = {"reversed"};

} // namespace

extern const Rule MemcpyDirection = {"memcpy-direction", Level::Error,
                                     "A copy's kind contradicts its pointers",
                                     Patterns, create<DirectionCheck>};

} // namespace culint
