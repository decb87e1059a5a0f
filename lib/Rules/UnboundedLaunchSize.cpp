#include "Host/Witnesses.h"
#include "Rules/AccessWording.h"
#include "Rules/LargeInputs.h"
#include "Rules/LaunchFallback.h"
#include "Rules/LaunchLimits.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {
namespace {

/// One number of a launch, and its limit.
struct Limited {
  const Term *Amount;
  int64_t Most;
  /// The replay's test, and its argument.
  bool (*IsPast)(const Arrival &, int64_t);
  int64_t Detail;
  StringRef Pattern, What, Advice;
};

/// A wrapper that is given the kernel makes all launches in one place. The size
/// is the business of the call that names the kernel.
Location placeOfLaunch(const FlowPoint &At, const Launch &Run) {
  Location Where = Run.Where;
  for (const Frame *F = &At.frame(); F->Caller && Run.Kernel; F = F->Caller) {
    if (llvm::any_of(F->Given->Arguments, [&](const Passed &Each) {
          return Each.V.function() &&
                 Each.V.function()->Key == Run.Kernel.S->Key;
        })) {
      if (F->Caller->isProjectCode())
        Where = F->Caller->At->Where;
    } else if (F->isProjectCode()) {
      break;
    }
  }
  return Where;
}

class LaunchSizeCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onLaunch(FlowPoint &At, const Launch &Run) override {
    // A library's algorithm chooses its own.
    if (!Run.SharedBytes.term())
      return;
    if (auto [In, Point] = At.position(); hasFallback(*In, Point))
      return conclude(Run.Where, Conclusion::safe());
    TermPool &Terms = At.solver().Terms;
    constexpr StringLiteral InGrid =
        "put this size on the grid's x; or cap it at 65535, and loop in the "
        "kernel by steps of gridDim";
    for (int64_t Axis : {1, 2})
      check(At, Run,
            {Run.Grid[Axis].Number, MaxInGrid[Axis], isPastAxis, Axis, "grid",
             Axis == 1 ? "its grid's y" : "its grid's z", InGrid});
    const Term *Threads = Terms.One;
    for (const Value &Size : Run.Block)
      Threads = Terms.multiply(Threads, Terms.withoutWraps(Size.Number));
    constexpr StringLiteral InBlock =
        "use blocks of a fixed size, and more of them; or loop in the kernel";
    check(At, Run,
          {Threads, MaxThreads, hasMoreThreads, MaxThreads, "block",
           "its block's size", InBlock});
    check(At, Run,
          {Run.Block[2].Number, MaxInBlock[2], isPastAxis, BlockAt + 2, "block",
           "its block's z", InBlock});
    check(At, Run,
          {Run.SharedBytes.Number, MaxSharedByDefault, hasMoreShared,
           MaxSharedByDefault, "shared-memory", "its dynamic shared memory",
           "check the size before the launch, and opt in to more with "
           "cudaFuncSetAttribute"});
  }

  void onEffect(FlowPoint &, const EffectCall &E) override {
    Value Kernel = E.subject();
    if (E.does(Primitive::AllowShared))
      for (const Value &Option : Kernel.options())
        if (!Option.isNull())
          suppress(optsInToShared(Option.function() ? Option.function()->Key
                                                    : Name()));
  }

  void onWalkEnd() override { Causes.clear(); }

private:
  void check(FlowPoint &At, const Launch &Run, const Limited &Size) {
    TermPool &Terms = At.solver().Terms;
    LimitFault Fault{.Path = At.path(),
                     .Amount = Terms.withoutWraps(Size.Amount),
                     .Limit = Size.Most};
    Occasion On{placeOfLaunch(At, Run),
                {},
                Size.Pattern == "block" ? Size.Pattern : Size.What};
    if (At.solver().boundsOf(At.path(), Size.Amount).Max <= Size.Most)
      return conclude(On.Place, Conclusion::safe());
    // Then invalid-launch-config speaks.
    if (isReported(On) ||
        ownRangeOf(Fault.Path, Fault.Amount, Fault.Limit) == OwnRange::MayPass)
      return;
    llvm::append_range(Fault.Given,
                       boundsFromSettings(At, Limits, Fault.Amount));
    At.atFixpoint([=, this, &Run, &Terms, In = &At.function(),
                   Replays = At.replayer()] {
      if (!tries(On))
        return;
      Breach Found = findLeastBreach(Terms, Fault);
      if (!Found.isFound() || !isWithinLimits(Run, Found))
        return conclude(On.Place, Found.K == Breach::Kind::Unknown
                                      ? Conclusion::unknown(Found.Why)
                                      : Conclusion::safe());
      auto IsMet = [&](const Arrival &Has) {
        return Size.IsPast(Has, Size.Detail);
      };
      if (!Replays(
              {.Values = Found.Values, .Ways = Found.Ways, .Faults = IsMet}))
        return conclude(On.Place, Conclusion::unknown({Reason::ReplayFailed}));
      conclude(On.Place, {Conclusion::Kind::Faulty});
      reportOn(On, {}, {.Path = Fault.Path, .Values = Found.Values}, [&] {
        Finding &F = reportSize(On, Run, Size, Found);
        // A function that picks among kernels gives them all one size.
        F.Cause = Causes
                      .try_emplace({In, Fault.Amount, Size.What.data()},
                                   causeAt(On.Place) + On.Kind.str())
                      .first->second;
      });
    });
  }

  bool isWithinLimits(const Launch &Run, const Breach &Found) const {
    SmallVector<const Term *> Others;
    for (const Value &Each : Run.Grid)
      collectVariables(Each.Number, Others);
    llvm::erase_if(Others, [&](const Term *V) {
      return !V->IsOpenEnded || V->Variable->IsImplied || V->Variable->Usual ||
             Found.Deciding.contains(V);
    });
    // Each element takes at least a byte.
    Bounds Elements = Bounds::exactly(1);
    for (const auto &[Size, Value] : Found.Deciding) {
      if (Value.Min > MaxDimension && Others.size() > 1)
        return false;
      Elements = Elements * Value;
    }
    return Elements.Min <= Limits.MaxBytes;
  }

  Finding &reportSize(const Occasion &On, const Launch &Run,
                      const Limited &Size, const Breach &Found) {
    Finding &F = report(
        Size.Pattern, On.Place,
        formatv("{0} cannot be launched {1}, since {2} passes {3}",
                Run.Spelling ? "kernel " + quoted(Run.Spelling) : "a kernel",
                describeThreshold(Found), Size.What, withCommas(Size.Most)));
    F.Notes.push_back(
        {{},
         formatv("{0}{1} is {2}", withInputs(describeInputs(Found.Deciding)),
                 Size.What, withCommas(Found.Amount))});
    if (On.Place != Run.Where)
      F.Notes.push_back({Run.Where, "it is launched here"});
    F.Help = {Size.Advice.str(),
              "or refuse such sizes before the launch, or state the project's "
              "'largest-input' in the settings"};
    if (Size.IsPast == hasMoreShared)
      F.SuppressedBy = {optsInToShared(Run.Kernel ? Run.Kernel.S->Key : Name()),
                        optsInToShared(Name())};
    return F;
  }

  DenseMap<std::tuple<const Symbol *, const Term *, const char *>, std::string>
      Causes;
};

constexpr StringLiteral Patterns[] = {"grid", "block", "shared-memory"};

} // namespace

extern const Rule UnboundedLaunchSize = {
    "unbounded-launch-size",
    Level::Warning,
    "A grid, a block or shared memory grows with an input until CUDA refuses "
    "the launch",
    Patterns,
    create<LaunchSizeCheck>,
    /*OnByDefault=*/false};

} // namespace culint
