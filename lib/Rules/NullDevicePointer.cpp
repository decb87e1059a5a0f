#include "Replay/Replay.h"
#include "Rules/AccessWording.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// What holds if \p Pointer is null; null if it never is, or if nothing says
/// when.
const Term *whenNull(TermPool &Terms, const Value &Pointer) {
  for (const Value &Option : Pointer.options())
    if (Option.isNull() ||
        (Option.target() && Option.Target->K == Region::Kind::Null))
      return !Pointer.is(Value::Kind::PointsToSet) ? Terms.One
             : Pointer.HasExactGuards              ? Option.Guard
                                                   : nullptr;
  return nullptr;
}

AccessFault faultOf(TermPool &Terms, const Term *Holds, size_t End) {
  return {.Is = {.Holds = Holds, .Offset = Terms.Zero, .Extent = Terms.Zero},
          .IsMet = [End](const Arrival &Has, const Box &) {
            return End < Has.Ranges.size() && Has.Ranges[End].IsNull &&
                   Has.Ranges[End].Bytes > 0;
          }};
}

class NullPointerCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    TermPool &Terms = At.solver().Terms;
    const Term *IsNull =
        At.launch() && Used.Bytes ? whenNull(Terms, Used.Address) : nullptr;
    if (!IsNull)
      return;
    bool IsSource = At.frame().At->Op == Opcode::Copy && Used.How == Use::Read;
    once(
        At, faultOf(Terms, IsNull, IsSource), {At.here(), {At.launch()->Where}},
        [this, &Run = *At.launch(), Where = At.here(),
         How = Used.How](Valuation ValueOf, StringRef Inputs) {
          StringRef Verb =
              How == Use::Read || How == Use::Poll ? "reads" : "writes";
          Finding &F = report("kernel", Where,
                              "kernel " + quoted(Run.Spelling) + " " + Verb +
                                  " through a null pointer");
          F.Cause = causeAt(Run.Where);
          F.Notes.push_back({{},
                             withInputs(Inputs) + describeThread(Run, ValueOf) +
                                 " comes to it"});
          noteLaunch(F, Run, ValueOf);
          F.Help.emplace_back("allocate the buffer before the launch; or, if "
                              "it is optional, test the pointer first");
        });
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    const Term *Bytes = E[Operand::Bytes].term();
    if (At.side() == Side::Device || E.Is.By != Performer::Cuda || !Bytes ||
        E.Is.IsPitched ||
        (!E.does(Primitive::Copy) && !E.does(Primitive::Fill)))
      return;
    TermPool &Terms = At.solver().Terms;
    for (Operand End : {Operand::Subject, Operand::From}) {
      const Term *IsNull = E.indexOf(End) ? whenNull(Terms, E[End]) : nullptr;
      bool IsSource = End == Operand::From;
      if (IsNull)
        once(At,
             faultOf(Terms, Terms.all({IsNull, Terms.less(Terms.Zero, Bytes)}),
                     IsSource),
             {At.here()},
             [=, this, Where = At.here(), By = E.Callee.Spelling,
              Calls = At.callsFrom(E[End].Counts.Depth)](Valuation,
                                                         StringRef Inputs) {
               Finding &F =
                   report("copy", Where,
                          quoted(By) + " is given a null pointer as its " +
                              (IsSource ? "source" : "destination"));
               noteInputs(F, Inputs);
               noteOutermostCall(F, Calls);
               F.Help.emplace_back("allocate the buffer first; or, if it is "
                                   "optional, test the pointer");
             });
    }
  }
};

constexpr StringLiteral Patterns[] = {"kernel", "copy"};

} // namespace

extern const Rule NullDevicePointer = {
    "null-device-pointer", Level::Error,
    "A kernel, a copy or a set follows a null pointer", Patterns,
    create<NullPointerCheck>};

} // namespace culint
