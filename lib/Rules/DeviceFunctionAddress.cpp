#include "Rules/AddressGetters.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

#include <map>

namespace culint {
namespace {

bool isHostAddress(const Value &V) {
  return V.is(Value::Kind::Function) && V.Taken == Side::Host && V.Trace &&
         !V.Named->isKernel();
}

class FunctionAddressCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onIndirectCall(FlowPoint &At, const Value &Callee) override {
    if (At.side() == Side::Device && Callee.ifAlways(isHostAddress))
      At.onceSettled([this, Callee, Call = At.here(), Caller = &At.module()] {
        for (const Value &V : Callee.options())
          if (!V.isNull())
            add(V, Call, Caller);
      });
  }

  /// The host can do nothing with a __device__ function's address, so sending
  /// one is enough.
  void onTransfer(FlowPoint &At, const Value &Pointer) override {
    if (!Pointer.ifAlways(isHostAddress))
      return;
    for (const Value &V : Pointer.options())
      if (!V.isNull() && V.Named->In == Space::Device)
        At.onceSettled([this, V] { add(V, {}, nullptr); });
  }

  void finish() override {
    // The entries of one table, or the arms of one choice, are one fault.
    std::map<std::pair<Location, Name>, Finding *> ByCrossing;
    for (const auto &[Origin, Found] : Faults) {
      auto Crossing = llvm::find_if(Found.Steps, [](const Step &S) {
        return S.K == Step::Kind::Launched || S.K == Step::Kind::Copied;
      });
      const Step &Key =
          Crossing == Found.Steps.end() ? Found.Steps.front() : *Crossing;
      Finding *&Known = ByCrossing[{Key.Where, Key.Detail}];
      if (!Known) {
        Known = &reportFault(Found);
        Known->Proposal = {.Title =
                               "read the address from a __device__ pointer",
                           .IsSafe = true};
      } else {
        Known->Notes.push_back({Origin, "the address of " +
                                            quoted(Found.Function->Spelling) +
                                            " goes the same way"});
        reportFault(Found).Cause = Known->Cause;
      }
      if (Known->Proposal && !repair(Found, *Known->Proposal))
        Known->Proposal.reset();
    }
  }

private:
  struct Fault {
    const Symbol *Function = nullptr;
    std::vector<Step> Steps;
    Location Call;
    /// The units that take the address and that call it.
    const Module *Taker = nullptr, *Caller = nullptr;
  };

  void add(const Value &V, Location Call, const Module *Caller) {
    std::vector<Step> Steps = stepsTo(V.Trace);
    Fault &Known = Faults[Steps.front().Where];
    if (!Known.Function || (Call && !Known.Call))
      Known = {V.Named, std::move(Steps), Call, V.In, Caller};
  }

  bool repair(const Fault &Found, Repair &Into) const {
    const Symbol &Function = *Found.Function;
    const Module &Taker = *Found.Taker, *Caller = Found.Caller;
    // Without -rdc, an address holds only in the unit that has the code.
    if (Function.IsLibrary || Function.In == Space::Host ||
        (!Function.IsDefined && !Taker.Build.Relocatable) ||
        (Caller && Caller != &Taker && !lackingRdc({Caller, &Taker}).empty()))
      return false;
    Location Use = Found.Steps.front().Where, First = Use;
    for (Location Other : hostAddressesOf(Taker, Function))
      if (!Faults.contains(Other))
        Into.IsSafe = false; // The host may compare the two.
      else if (Other.File == Use.File)
        First = std::min(First, Other);
    // The host may call one that it has code for.
    Into.IsSafe &= Caller && Function.In == Space::Device;
    return callAddressGetter(Taker, Function, Use, First, Into);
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

  Finding &reportFault(const Fault &Found) {
    const Symbol &Function = *Found.Function;
    Finding &F = report(
        patternOf(Found), Found.Steps.front().Where,
        "address of " + describe(Function) + " is taken on the host and " +
            (Found.Call ? "called on" : "sent to") + " the device");
    noteSteps(F, ArrayRef(Found.Steps).drop_front());
    if (Found.Call)
      F.Notes.push_back({Found.Call, "called here"});

    StringRef Spelling = Function.Spelling.str();
    if (Function.IsLibrary || Spelling == "lambda" ||
        Spelling.contains("(lambda)")) {
      F.Help.emplace_back(
          "give the kernel the function object itself, with its type as a "
          "template parameter, or build the wrapper in device code");
      return F;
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
    return F;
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
