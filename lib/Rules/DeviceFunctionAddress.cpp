#include "Rules/Check.h"
#include "Rules/Wording.h"

#include <map>

namespace culint {
namespace {

bool isHostAddress(const Value &V) {
  return V.is(Value::Kind::Function) && V.Taken == Side::Host && V.Trace &&
         !V.Named->isKernel();
}

class FunctionAddressCheck : public Check {
public:
  using Check::Check;
  bool followsValues() const override { return true; }

  void onIndirectCall(FlowPoint &At, const Value &Callee) override {
    if (At.side() == Side::Device)
      if (const Value *Address = Callee.ifAlways(isHostAddress))
        At.onceSettled(
            [this, V = *Address, Call = At.here()] { add(V, Call); });
  }

  /// The host can do nothing with a __device__ function's address, so sending
  /// one is enough.
  void onTransfer(FlowPoint &At, const Value &Pointer) override {
    if (!Pointer.ifAlways(isHostAddress))
      return;
    for (const Value &V : Pointer.options())
      if (!V.isNull() && V.Named->In == Space::Device)
        return At.onceSettled([this, V] { add(V, {}); });
  }

  void finish() override {
    for (const auto &[Origin, Fault] : Faults)
      reportFault(Fault);
  }

private:
  struct Fault {
    const Symbol *Function = nullptr;
    std::vector<Step> Steps;
    Location Call;
  };

  void add(const Value &V, Location Call) {
    std::vector<Step> Steps = stepsTo(V.Trace);
    Fault &Known = Faults[Steps.front().Where];
    if (!Known.Function || (Call && !Known.Call))
      Known = {V.Named, std::move(Steps), Call};
  }

  static StringRef patternOf(const Fault &F) {
    auto Has = [&](Step::Kind K) {
      return llvm::any_of(F.Steps, [&](const Step &S) { return S.K == K; });
    };
    if (!Has(Step::Kind::Launched))
      return "device-memory";
    if (Has(Step::Kind::Stored))
      return "object-field";
    return F.Function->In == Space::Device ? "kernel-argument"
                                           : "host-device-function";
  }

  void reportFault(const Fault &Found) {
    const Symbol &Function = *Found.Function;
    Finding &F = report(
        patternOf(Found), Found.Steps.front().Where,
        "address of " + describe(Function) + " is taken on the host and " +
            (Found.Call ? "called on" : "sent to") + " the device");
    noteSteps(F, ArrayRef(Found.Steps).drop_front());
    if (Found.Call)
      F.Notes.push_back({Found.Call, "called here"});

    StringRef Spelling = Function.Spelling.str();
    if (Function.IsLibrary || Spelling == "lambda") {
      F.Help.emplace_back(
          "give the kernel the function object itself, with its type as a "
          "template parameter, or build the wrapper in device code");
      return;
    }
    if (Function.In == Space::Host)
      F.Help.push_back("mark " + quoted(Spelling) +
                       " __device__; it has no device code");
    F.Help.push_back(
        formatv("keep the address in a __device__ variable and read it with "
                "cudaMemcpyFromSymbol:\n"
                "__device__ decltype(&{0}) on_device = &{0};\n"
                "decltype(&{0}) address;\n"
                "cudaMemcpyFromSymbol(&address, on_device, sizeof address);",
                Spelling));
    F.Help.push_back("or make " + quoted(Spelling) +
                     " a template argument of the kernel");
  }

  /// By where the address is taken.
  std::map<Location, Fault> Faults;
};

constexpr StringLiteral Patterns[] = {"kernel-argument", "host-device-function",
                                      "device-memory", "object-field"};

} // namespace

extern const Rule DeviceFunctionAddress = {
    "device-function-address", Level::Error,
    "A function's address is taken on the host and used on the device",
    Patterns, create<FunctionAddressCheck>};

} // namespace culint
