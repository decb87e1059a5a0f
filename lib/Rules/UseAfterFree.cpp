#include "Rules/LifetimeCheck.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// Whether the operands of \p Does are followed, and not only kept or compared.
bool usesOperands(const EffectCall &E) {
  using enum Primitive;
  return E.Is.isOfWork() ||
         (E.Is.By == Performer::Cuda &&
          llvm::is_contained({Copy, Fill, Submit, Enqueue, Record, FollowEvent,
                              WaitForEvent, WaitForStream, BeginCapture,
                              LaunchGraph},
                             E.Is.Does));
}

class UseAfterFreeCheck : public LifetimeCheck {
public:
  using LifetimeCheck::LifetimeCheck;

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    if (isPlainlyAlive(At, Used.Address))
      return;
    if (const Launch *Run = At.launch())
      check(At, Used.Address, Run->Where, "kernel " + quoted(Run->Spelling),
            "kernel", At.here());
    else if (At.side() == Side::Host)
      check(At, Used.Address, At.here(), Used.By ? quoted(Used.By) : "the host",
            "call");
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (At.side() == Side::Host && usesOperands(E))
      for (const Value &Each : E.Operands)
        check(At, Each, At.here(), quoted(E.Callee.Spelling), "call");
  }

  void onLaunch(FlowPoint &At, const Launch &Run) override {
    SmallVector<Value> Handles;
    for (const Passed &Each : Run.Arguments)
      Handles.push_back(Each.V);
    if (Run.Stream)
      Handles.push_back(*Run.Stream);
    for (const Value &Each : Handles)
      if (Each.target() && Each.Target->K == Region::Kind::Handle)
        check(At, Each, Run.Where, "this launch", "handle");
  }

private:
  void check(FlowPoint &At, const Value &Pointer, Location Place,
             const Twine &Who, StringRef Pattern, Location Access = {}) {
    if (!Pointer.isPointer())
      return;
    checkAlive(At, Pointer, Place,
               [=, this, Who = Who.str()](const Value &Option,
                                          const Step &FreedAt) -> Finding & {
                 bool IsHandle = Option.Target->K == Region::Kind::Handle;
                 Finding &F =
                     report(IsHandle ? "handle" : Pattern, Place,
                            Who + " uses " + describeResource(*Option.Target) +
                                (IsHandle ? " that has been destroyed"
                                          : " that has been freed"));
                 if (Access)
                   F.Notes.push_back({Access, "the kernel uses it here"});
                 F.Help.emplace_back(
                     FreedAt.Subject.str().starts_with("thrust::")
                         ? "take the pointer after the vector's last change of "
                           "size, and keep the vector alive"
                         : "release it only after its last use; if a copy of "
                           "its owner has done that, "
                           "delete the class's copy constructor and give it a "
                           "move constructor");
                 return F;
               });
  }
};

constexpr StringLiteral Patterns[] = {"kernel", "call", "handle"};

} // namespace

extern const Rule UseAfterFree = {
    "use-after-free", Level::Error,
    "A launch, a copy or a library uses memory or a handle that has been freed",
    Patterns, create<UseAfterFreeCheck>};

} // namespace culint
