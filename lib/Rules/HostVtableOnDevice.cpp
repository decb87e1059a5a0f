#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class HostVtableCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onTableUse(FlowPoint &At, const Value &Table, bool IsForBase) override {
    auto IsOfHost = [](const Value &V) {
      return V.table() && V.Taken == Side::Host;
    };
    if (At.side() == Side::Device)
      for (const Suspect &Wrong : suspectsIn(At, Table, IsOfHost))
        if (At.launch())
          reportUse(At, Wrong, IsForBase);
  }

private:
  void reportUse(FlowPoint &At, const Suspect &Wrong, bool IsForBase) {
    const Value &V = Wrong.Is;
    Location Place = placeOf(V, At.launch()->Where);
    once(At, Wrong, {Place, routeOf(V)},
         [this, V, Place, IsForBase, Use = At.here()] {
           std::string Class = quoted(V.table()->Spelling);
           Finding &F =
               report(IsForBase ? "virtual-base" : "virtual-call", Place,
                      "an object of " + Class +
                          " is built on the host, but the device " +
                          (IsForBase ? "uses its virtual base"
                                     : "calls its virtual function"));
           noteSteps(F, stepsTo(V.Trace));
           if (Use)
             F.Notes.push_back({Use, "this reads the host's virtual table"});
           F.Help.push_back("construct " + Class +
                            " in a kernel, with new or placement new, and send "
                            "only its data");
           F.Help.emplace_back(IsForBase
                                   ? "or make the base class not virtual"
                                   : "or make its type a template parameter, "
                                     "and the function not virtual");
         });
  }
};

constexpr StringLiteral Patterns[] = {"virtual-call", "virtual-base"};

} // namespace

extern const Rule HostVtableOnDevice = {
    "host-vtable-on-device", Level::Error,
    "Device code makes a virtual call, or uses a virtual base, on an object "
    "built on the host",
    Patterns, create<HostVtableCheck>};

} // namespace culint
