#include "Program/Placement.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// Whether \p M asks the device if kernels may use pageable memory.
bool asksForPageableAccess(const Module &M) {
  auto Asks = [&](const Body &Code, const Instruction &I) {
    if (I.Op == Opcode::Field)
      return I.Label.str() == PageableAccessMember;
    const Symbol *Callee =
        I.Op == Opcode::Call ? M.find(I.Label, Side::Host) : nullptr;
    if (!Callee || !readsDeviceAttribute(Callee->LibraryName.str()))
      return false;
    Register Asked = I.Size > 1 ? Code.argumentsOf(I)[1].Value : NoRegister;
    return Asked != NoRegister &&
           Code.Instructions[Asked].Op == Opcode::Constant &&
           Code.Instructions[Asked].Number == PageableAccessAttribute;
  };
  return llvm::any_of(M.reached(Side::Host), [&](const Reached &R) {
    return llvm::any_of(R.S->Code.Instructions, [&](const Instruction &I) {
      return Asks(R.S->Code, I);
    });
  });
}

class HostMemoryCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onKnownCall(FlowPoint &At, const KnownFunction &Known, const Symbol &,
                   const Call &C) override {
    if (Known.Does != Effect::Registers)
      return;
    Value Pointer = C[Known.First];
    for (const Value &V : Pointer.options())
      if (memoryAt(V) == Memory::HostStatic && V.Target->Variable)
        excuse(Pins + V.Target->Variable.S->Key.str());
      else if (!V.isNull() && memoryAt(V) == Memory::Unknown &&
               !At.isDeadCode())
        excuse(PinsUnknown);
    excuse(PinsAny);
  }

  void onAccess(FlowPoint &At, const Value &Address, Name) override {
    if (At.side() != Side::Device || !At.launch())
      return;
    for (const Value &V : eachIfAlways(Address, isPageable))
      if (const Step *Crossing = crossingOf(V))
        once(At, placeOf(V, At.launch()->Where), routeOf(V),
             [this, V, Crossing, Run = At.launch(), Access = At.here(),
              &P = At.program()] {
               if (!V.Target->MayBeRegistered &&
                   llvm::none_of(llvm::make_pointee_range(P.Members),
                                 asksForPageableAccess))
                 reportAccess(V, *Crossing, *Run, Access);
             });
  }

private:
  /// Memory may be pinned in a function that is analysed apart from the launch.
  static constexpr StringLiteral Pins = "pins ", PinsAny = "pins something",
                                 PinsUnknown = "pins what is not known";

  static StringRef patternOf(const Value &V, const Step &Crossing) {
    for (const Step *S = &Crossing; S; S = S->Previous) {
      if (S->K == Step::Kind::Stored)
        return S->Subject.str() == "this" ? "captured-this" : "field";
      if (S->K == Step::Kind::Copied)
        return "field";
    }
    return V.Target->In == Memory::HostStack && V.Stride == 0 && V.Number == 0
               ? "reference"
               : "pointer";
  }

  void reportAccess(const Value &V, const Step &Crossing, const Launch &Run,
                    Location Access) {
    StringRef Pattern = patternOf(V, Crossing);
    Finding &F =
        report(Pattern, placeOf(V, Run.Where),
               "kernel " + quoted(Run.Spelling) + " accesses " +
                   (V.Target->In == Memory::HostStatic && !V.Target->Variable
                        ? "a string literal of the host"
                        : describe(V.Target->In)));
    if (Definition Global = V.Target->Variable)
      F.Unless = {(Pins + Global.S->Key.str()).str(), PinsUnknown.str()};
    else if (V.Target->IsOlder || V.Target->IsLost)
      F.Unless = {(V.Target->IsOlder ? PinsAny : PinsUnknown).str()};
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
