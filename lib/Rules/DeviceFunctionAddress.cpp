#include "Exec/Placement.h"
#include "Rules/AddressGetters.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

#include <map>

namespace culint {
namespace {

bool isHostAddress(const Value &V) {
  return V.function() && V.Taken == Side::Host && V.Trace &&
         !V.function()->isKernel();
}

/// Whether the host has nothing to run at \p V.
bool isDeviceCode(const Value &V) {
  const Symbol *Function = V.function();
  return Function && V.Trace && !Function->isKernel() && !Function->IsLibrary &&
         (V.Taken == Side::Device || Function->In == Space::Device);
}

std::string adviseDevicePointer(StringRef Function) {
  return formatv("keep the address in a __device__ variable and read it with "
                 "cudaMemcpyFromSymbol:\n"
                 "__device__ decltype(&{0}) on_device = &{0};\n"
                 "decltype(&{0}) address;\n"
                 "cudaMemcpyFromSymbol(&address, on_device, sizeof address);",
                 Function);
}

class FunctionAddressCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onIndirectCall(FlowPoint &At, const Value &Callee) override {
    if (At.side() == Side::Host)
      return checkHostCall(At, Callee);
    for (const Suspect &Wrong : suspectsIn(At, Callee, isHostAddress))
      addIfReached(At, Wrong, At.here(), &At.module());
  }

  /// The host can do nothing with a __device__ function's address, so sending
  /// one is enough.
  void onTransfer(FlowPoint &At, const Value &Pointer) override {
    for (const Value &V : Pointer.options())
      if (isHostAddress(V) && V.function()->In == Space::Device)
        At.atFixpoint([this, V, Here = circumstancesOf(At)] {
          add(V, Here, {}, nullptr);
        });
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (!E.Is.SymbolEnd)
      return;
    // The overload for variables binds its reference to `&f` as well.
    Value Given = E[*E.Is.SymbolEnd];
    if (Given.target() && !Given.Trace && Given.Target->In == Memory::HostStack)
      Given = At.peek(Given, PointerSize);
    const Value *Wrong = Given.ifAlways(isHostAddress);
    if (!Wrong)
      return;
    once(At, {*Wrong}, {At.here(), routeOf(*Wrong)},
         [this, V = *Wrong, Where = At.here(), By = E.Callee.Spelling] {
           Finding &F =
               report("copy-symbol", Where,
                      quoted(By) + " takes a device variable, but is given " +
                          describe(*V.function()));
           if (V.Trace->Previous)
             noteSteps(F, stepsTo(V.Trace));
           F.Help.push_back(adviseDevicePointer(V.function()->Spelling.str()));
         });
  }

  /// The host's stand-in for a device variable never gets its value.
  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    if (At.side() == Side::Device || Used.How != Use::Read ||
        !isStandIn(Used.Address) || At.function().In != Space::Host ||
        Used.Address.Target->Variable.S->IsConst)
      return;
    Value OnDevice = Used.Address;
    OnDevice.Taken = Side::Device;
    if (!At.peek(OnDevice, PointerSize).ifAlways(std::mem_fn(&Value::function)))
      return;
    once(At, {Used.Address}, {At.here(), routeOf(Used.Address)},
         [this, Where = At.here(), &Variable = *OnDevice.Target->Variable.S] {
           Finding &F = report("host-read", Where,
                               "host code reads a function's address from " +
                                   describe(Variable) +
                                   ", which only the device's copy holds");
           F.Notes.push_back({Variable.Where, "the variable is declared here"});
           F.Help.push_back(
               formatv("copy it from the device first:\n"
                       "decltype({0}) copy;\n"
                       "cudaMemcpyFromSymbol(&copy, {0}, sizeof copy);",
                       Variable.Spelling.str()));
         });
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
        Known->RequestedFix = {.Title =
                                   "read the address from a __device__ pointer",
                               .IsSafe = true};
      } else {
        Known->Notes.push_back({Origin, "the address of " +
                                            quoted(Found.Function->Spelling) +
                                            " goes the same way"});
        reportFault(Found).Cause = Known->Cause;
      }
      if (Known->RequestedFix && !addFix(Found, *Known->RequestedFix))
        Known->RequestedFix.reset();
    }
  }

private:
  struct Fault {
    const Symbol *Function = nullptr;
    std::vector<Step> Steps;
    Location Call;
    /// The units that take the address and that call it.
    const Module *Taker = nullptr, *Caller = nullptr;
    std::string Inputs;
    WitnessRecord Witness;
  };

  void checkHostCall(FlowPoint &At, const Value &Callee) {
    if (At.function().In != Space::Host ||
        llvm::none_of(Callee.options(), isDeviceCode))
      return;
    for (const Suspect &Wrong : suspectsIn(At, Callee, isDeviceCode))
      once(At, Wrong, {At.here(), routeOf(Wrong.Is)},
           [this, V = Wrong.Is, Where = At.here()] {
             const Symbol &Function = *V.function();
             Finding &F = report("host-call", Where,
                                 "host code calls " + describe(Function) +
                                     (V.Taken == Side::Host
                                          ? " through a pointer"
                                          : " by its address on the device"));
             noteSteps(F, stepsTo(V.Trace));
             F.Help.push_back(
                 Function.In == Space::Device
                     ? "mark " + quoted(Function.Spelling) +
                           " __host__ __device__, and take its address in host "
                           "code"
                     : "take its address in host code for this call");
           });
  }

  void addIfReached(FlowPoint &At, const Suspect &Wrong, Location Call,
                    const Module *Caller) {
    At.concludeOnPointer(Wrong.Is, Wrong.IsMixed,
                         [=, this, Here = circumstancesOf(At)](
                             function_ref<Conclusion()> Search) {
                           Conclusion Ended = Search();
                           conclude(Call, Ended);
                           if (Ended.isFaulty())
                             add(Wrong.Is, Here, Call, Caller, Ended.Inputs);
                         });
  }

  void add(const Value &V, const Circumstances &Here, Location Call,
           const Module *Caller, StringRef Inputs = "") {
    std::vector<Step> Steps = stepsTo(V.Trace);
    Fault &Known = Faults[Steps.front().Where];
    if (!Known.Function || (Call && !Known.Call))
      Known = {V.function(),          std::move(Steps), Call,
               V.Target->Variable.In, Caller,           Inputs.str(),
               witnessOf(Here)};
  }

  bool addFix(const Fault &Found, FixRequest &Into) const {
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
    noteInputs(F, Found.Inputs);
    F.Witness = Found.Witness;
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
    F.Help.push_back(adviseDevicePointer(Spelling));
    F.Help.push_back("or make " + quoted(Spelling) +
                     " a template argument of the kernel");
    return F;
  }

  /// By where the address is taken.
  std::map<Location, Fault> Faults;
};

constexpr StringLiteral Patterns[] = {"kernel-argument", "host-device-function",
                                      "device-memory",   "object-field",
                                      "copy-symbol",     "host-call",
                                      "host-read"};

} // namespace

extern const Rule DeviceFunctionAddress = {
    "device-function-address", Level::Error,
    "A function's address is taken on the host and used on the device",
    Patterns, create<FunctionAddressCheck>};

} // namespace culint
