#include "Rules/LifetimeCheck.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class DoubleFreeCheck : public LifetimeCheck {
public:
  using LifetimeCheck::LifetimeCheck;

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (At.side() == Side::Device ||
        !(E.does(Primitive::Free) || E.does(Primitive::Destroy)))
      return;
    checkAlive(
        At, E.subject(), At.here(),
        [this, Where = At.here(), By = E.Callee.Spelling,
         Calls = At.callsFrom(0)](const Value &Option,
                                  const Step &FreedAt) -> Finding & {
          bool IsHandle = Option.Target->K == Region::Kind::Handle;
          bool IsReset =
              llvm::any_of(modelsOf(FreedAt.Subject), [](const Model *Each) {
                return Each->has(Primitive::ResetDevice);
              });
          Finding &F = report(IsReset ? "after-reset" : "twice", Where,
                              quoted(By) + " is given " +
                                  describeResource(*Option.Target) +
                                  (IsHandle ? " that has already been destroyed"
                                            : " that has already been freed"));
          if (!Calls.empty())
            F.Notes.push_back({Calls.back(), "the second time comes of this "
                                             "call, or of this object's end"});
          F.Help.emplace_back(
              IsReset ? "release all before the reset, also what destructors "
                        "release; or leave the reset out"
              : Where == FreedAt.Where
                  ? "set the pointer to null once it is released; if two "
                    "copies of an object own it, delete "
                    "the class's copy constructor and give it a move "
                    "constructor"
                  : "release it in one place only, or set the pointer to null "
                    "after the first");
          return F;
        });
  }
};

constexpr StringLiteral Patterns[] = {"twice", "after-reset"};

} // namespace

extern const Rule DoubleFree = {
    "double-free", Level::Error,
    "Memory or a handle is freed twice, or after the device has been reset",
    Patterns, create<DoubleFreeCheck>};

} // namespace culint
