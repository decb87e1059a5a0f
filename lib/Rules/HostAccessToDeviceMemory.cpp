#include "Exec/Placement.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class HostAccessCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    // A variable of the host's needs no check.
    const Region *Only = Used.Address.target();
    if (At.side() == Side::Device || (Only && (Only->In == Memory::HostStack ||
                                               Only->In == Memory::HostStatic)))
      return;
    for (const Suspect &Wrong : suspectsIn(At, Used.Address, isOnDeviceOnly))
      if (Wrong.Is.Trace)
        reportAccess(At, Wrong, Used.By);
  }

private:
  void reportAccess(FlowPoint &At, const Suspect &Wrong, Name By) {
    once(At, Wrong, {At.here(), routeOf(Wrong.Is)},
         [this, V = Wrong.Is, By, Where = At.here()] {
           std::vector<Step> Steps = stepsTo(V.Trace);
           Finding &F =
               report(By ? "library-call" : "dereference", Where,
                      (By ? quoted(By) + " on the host" : "host code") +
                          " accesses device memory");

           noteSteps(F, Steps);
           F.Help.emplace_back(
               By.str().starts_with("thrust::")
                   ? "pass thrust::device as the first argument, or wrap the "
                     "pointers with thrust::device_pointer_cast"
                   : "copy between it and host memory with cudaMemcpy, or "
                     "allocate "
                     "it with cudaMallocManaged");
         });
  }
};

constexpr StringLiteral Patterns[] = {"dereference", "library-call"};

} // namespace

extern const Rule HostAccessToDeviceMemory = {
    "host-access-to-device-memory", Level::Error,
    "Host code reads or writes through a pointer to device memory", Patterns,
    create<HostAccessCheck>};

} // namespace culint
