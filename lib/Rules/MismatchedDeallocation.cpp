#include "Program/Placement.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// Whether what frees memory of kind \p Frees fails on \p Given. Mistakes that
/// have nothing to do with CUDA are left to other tools.
bool refuses(Memory Frees, Memory Given) {
  if (Given == Memory::Unknown || Given == Frees)
    return false;
  if (Frees == Memory::HostHeap)
    return Given > Memory::HostStatic;
  if (Frees == Memory::DeviceHeap)
    return Given == Memory::Device || Given == Memory::Managed;
  return Frees != Memory::Device || Given != Memory::Managed;
}

StringRef adviceFor(Memory In, StringRef Allocator) {
  switch (In) {
  case Memory::Device:
  case Memory::Managed:
    return "free it on the host with cudaFree";
  case Memory::Pinned:
    return "free it with cudaFreeHost";
  case Memory::DeviceHeap:
    return "free it in a kernel";
  case Memory::HostHeap:
    if (Allocator.starts_with("operator new"))
      return Allocator.ends_with("[]") ? "free it with delete[]"
                                       : "free it with delete";
    return Allocator.contains("::") ? "leave it to its container"
                                    : "free it with free";
  default:
    return "a variable is not freed; if it is a pointer, pass it without '&'";
  }
}

class DeallocationCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onKnownCall(FlowPoint &At, const KnownFunction &Known,
                   const Symbol &Callee, const Call &C) override {
    if (Known.Does != Effect::Frees)
      return;
    Memory Frees = At.side() == Side::Device ? Memory::DeviceHeap : Known.In;
    Value Pointer = C[Known.First];
    const Value *Wrong = Pointer.ifAlways([&](const Value &V) {
      return refuses(Frees, memoryAt(V)) || (memoryAt(V) == Memory::Managed &&
                                             Known.Pattern.ends_with("Async"));
    });
    if (!Wrong || !Wrong->Trace)
      return;
    once(At, At.here(),
         [this, V = *Wrong, Frees, Where = At.here(),
          Function = Callee.Spelling] {
           std::vector<Step> Steps = stepsTo(V.Trace);
           Finding &F = report(
               Frees == Memory::HostHeap ? "by-host-free" : "by-cuda-free",
               Where,
               quoted(Function) + " cannot free " + describe(memoryAt(V)));
           noteSteps(F, Steps);
           F.Help.push_back(
               adviceFor(memoryAt(V), Steps.front().Subject.str()).str());
         });
  }
};

constexpr StringLiteral Patterns[] = {"by-cuda-free", "by-host-free"};

} // namespace

extern const Rule MismatchedDeallocation = {
    "mismatched-deallocation", Level::Error,
    "Memory is freed by another allocator's function", Patterns,
    create<DeallocationCheck>};

} // namespace culint
