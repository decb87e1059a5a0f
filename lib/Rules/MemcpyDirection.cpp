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
  bool isWrong() const { return IsCalledDevice ? IsPageable : IsDevice; }

  bool IsSymbol, IsCalledDevice, IsDevice, IsPageable, IsPinned;
  Value Example;
};

class DirectionCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onKnownCall(FlowPoint &At, const KnownFunction &Known,
                   const Symbol &Callee, const Call &C) override {
    std::optional<int64_t> Kind = C[Known.Kind].asInteger();
    if (Known.Kind == 0 || !Kind || *Kind < 0 || *Kind >= std::ssize(Kinds) ||
        At.side() != Side::Host)
      return;
    End To(C[Known.First], Known.Does == Effect::CopiesToSymbol,
           *Kind & ToDevice);
    End From(C[Known.Second], Known.Does == Effect::CopiesFromSymbol,
             *Kind & FromDevice);
    // Pinned memory is the device's too, so that alone is no contradiction.
    if (!To.isWrong() && !From.isWrong())
      return;
    once(At, At.here(),
         [=, this, Where = At.here(), Function = Callee.Spelling] {
           const End &Wrong = From.isWrong() ? From : To;
           Finding &F = report(
               "reversed", Where,
               formatv("{0} is told {1}, but its {2} is {3}", quoted(Function),
                       Kinds[*Kind], From.isWrong() ? "source" : "destination",
                       Wrong.IsSymbol ? "a device variable"
                                      : describe(memoryAt(Wrong.Example))));
           if (To.IsPinned || From.IsPinned)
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

extern const Rule MemcpyDirection = {
    "memcpy-direction", Level::Error,
    "The kind of a copy contradicts its pointers", Patterns,
    create<DirectionCheck>};

} // namespace culint
