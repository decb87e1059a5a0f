#include "Program/Placement.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class HostMemoryCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void checkModule(const Module &M) override {
    for (const Reached &R : M.reached(Side::Host))
      if (const KnownFunction *Known = findKnownFunction(R.S->LibraryName))
        BuildRegisters |= Known->Does == Effect::Registers;
  }

  void onKnownCall(FlowPoint &At, const KnownFunction &Known, const Symbol &,
                   const Call &C) override {
    if (Known.Does == Effect::Registers &&
        !C[Known.First].ifAlways(
            [](const Value &V) { return V.is(Value::Kind::Address); }))
      RegistersUnknown.insert(At.program().Id);
  }

  void onAccess(FlowPoint &At, const Value &Address, Name) override {
    if (At.side() != Side::Device || !At.launch() ||
        RegistersUnknown.contains(At.program().Id))
      return;
    const Value *Host = Address.ifAlways([&](const Value &V) {
      return isPageable(V) &&
             !(BuildRegisters && (V.Target->IsOlder || V.Target->IsLost));
    });
    const Step *Crossing = Host ? crossingOf(*Host) : nullptr;
    if (Crossing)
      once(At, Crossing->Where,
           [this, V = *Host, Crossing, Run = At.launch(), Access = At.here()] {
             reportAccess(V, *Crossing, *Run, Access);
           });
  }

private:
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
    Finding &F = report(Pattern, Crossing.Where,
                        "kernel " + quoted(Run.Spelling) + " accesses " +
                            describe(V.Target->In));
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

  bool BuildRegisters = false;
  /// The programs that pin memory which could be any.
  DenseSet<TargetId> RegistersUnknown;
};

constexpr StringLiteral Patterns[] = {"pointer", "field", "reference",
                                      "captured-this"};

} // namespace

extern const Rule HostMemoryInKernel = {
    "host-memory-in-kernel", Level::Error,
    "A kernel reads or writes pageable host memory", Patterns,
    create<HostMemoryCheck>};

} // namespace culint
