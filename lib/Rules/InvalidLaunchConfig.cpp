#include "Exec/Placement.h"
#include "Kernel/DroppedSlots.h"
#include "Replay/Replay.h"
#include "Rules/AccessWording.h"
#include "Rules/LaunchFallback.h"
#include "Rules/LaunchLimits.h"
#include "Rules/ThreadCheck.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

bool hasZero(const Arrival &Has, int64_t At) { return Has.Numbers[At] == 0; }

class LaunchConfigCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onLaunch(FlowPoint &At, const Launch &Run) override {
    // A library's algorithm chooses its own.
    if (!Run.SharedBytes.term())
      return;
    if (auto [In, Point] = At.position(); hasFallback(*In, Point))
      return conclude(Run.Where, Conclusion::safe());
    for (size_t Axis = 0; Axis != MaxInGrid.size(); ++Axis) {
      checkAxis(At, Run, GridAt + Axis, Run.Grid[Axis], MaxInGrid[Axis]);
      checkAxis(At, Run, BlockAt + Axis, Run.Block[Axis], MaxInBlock[Axis]);
    }
    checkThreads(At, Run);
    checkShared(At, Run);
  }

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    const Launch *Run = At.launch();
    // The optimiser drops an array that is never read.
    if (Run && Used.How == Use::Read &&
        memoryAt(Used.Address) == Memory::Shared &&
        Used.Address.Target->Variable)
      StaticShared[Run->Kernel.S->Key].insert(Used.Address.Target->Variable.S);
    if (!Run || !Run->SharedBytes.isNull())
      return;
    if (const Value *Dynamic = Used.Address.ifAlways([](const Value &V) {
          return memoryAt(V) == Memory::Shared &&
                 !V.Target->Variable.S->IsDefined;
        }))
      addIfReached(
          At, *Run, "shared-size-missing",
          "with no dynamic shared memory, but uses " +
              quoted(Dynamic->Target->Variable.S->Spelling),
          "give its size in bytes as the launch's third argument: <<<grid, "
          "block, bytes>>>",
          "the extern __shared__ array is used here");
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    const Launch *Run = At.launch();
    if (E.does(Primitive::AllowShared)) {
      Value Kernel = E.subject();
      for (const Value &Option : Kernel.options()) {
        if (!Option.function() && (Option.isNull() || At.isDeadCode()))
          continue;
        int64_t &Allowed =
            Configured[Option.function() ? Option.function()->Key : Name()];
        Allowed = std::max(Allowed,
                           E[Operand::Bytes].asInteger().value_or(INT64_MAX));
      }
    } else if (E.does(Primitive::TestGrid) && Run) {
      TestsGrid.insert(Run->Where);
    } else if (E.does(Primitive::SynchroniseGrid) && Run &&
               !Run->MayBeCooperative && !TestsGrid.contains(Run->Where)) {
      addIfReached(At, *Run, "grid-sync",
                   "plainly, but synchronises its whole grid",
                   "launch it with cudaLaunchCooperativeKernel",
                   "this needs a cooperative launch");
    }
  }

  void onKernel(KernelAnalysis &Threads) override {
    std::optional<DroppedSlot> Found = findDroppedSlot(Threads);
    if (!Found)
      return;
    const ThreadEvent &Write = *Found->Witness.Threads.front().Event;
    reportAt(Threads, Found->Witness, "uneven-reduction", *Found->Step->At,
             formatv("this reduction in {0} halves {1} slots to {2}, and "
                     "nothing takes in the last",
                     describeBuffer(*Write.Buffer, Write.Trace), Found->Slots,
                     Found->Slots / 2),
             {},
             "launch blocks whose size is a power of two; or start from a "
             "stride that is one, and skip the slots past the block",
             {Threads.Kernel.Run->Where});
  }

  /// The opt-in may be anywhere, and may name its kernel by a pointer that is
  /// not known.
  void finish() override {
    for (Name Kernel : llvm::make_first_range(Configured))
      suppress(optsInToShared(Kernel));
    for (const SharedRequest &Each : Requests) {
      bool HasOptedIn =
          Configured.contains(Each.Key) || Configured.contains(Name());
      int64_t Max = MaxSharedByDefault;
      for (const Symbol *Array : StaticShared.lookup(Each.Key))
        Max -= Array->IsDefined ? Array->Bytes : 0;
      if (HasOptedIn)
        Max =
            std::max({Configured.contains(Each.Key) ? 0 : Max,
                      Configured.lookup(Each.Key), Configured.lookup(Name())});
      if (Each.Bytes <= Max || !Build.isComplete())
        continue;
      conclude(Each.Where, {Conclusion::Kind::Faulty});
      Finding &F =
          report("shared-memory-limit", Each.Where,
                 formatv("kernel {0} is launched with {1} bytes of dynamic "
                         "shared memory, but has opted in to no more than {2}",
                         quoted(Each.Spelling), Each.Bytes, Max));
      F.Route = Each.Calls;
      F.Witness = Each.Witness;
      noteInputs(F, Each.Inputs);
      noteOutermostCall(F, Each.Calls);
      F.Help.push_back(
          formatv("opt in before the launch:\ncudaFuncSetAttribute({0}, "
                  "cudaFuncAttributeMaxDynamicSharedMemorySize, {1});",
                  Each.Spelling.str(), Each.Bytes));
      if (!HasOptedIn && Max != MaxSharedByDefault)
        F.Notes.push_back(
            {{},
             formatv("its static shared memory takes {0} of the {1} bytes that "
                     "it has by default",
                     MaxSharedByDefault - Max, MaxSharedByDefault)});
      if (!HasOptedIn)
        F.SuppressedBy = {optsInToShared(Each.Key), optsInToShared(Name())};
    }
  }

private:
  /// The widest of any architecture; zero for none.
  static uint32_t boundOf(const Launch &Run) {
    uint32_t Widest = 0;
    if (Run.Kernel)
      for (const Symbol *Variant :
           Run.Kernel.In->deviceVariants(Run.Kernel.S->Key))
        Widest =
            std::max(Widest, Variant->MaxThreads == 0 ? UINT32_MAX
                                                      : Variant->MaxThreads);
    return Widest == UINT32_MAX ? 0 : Widest;
  }

  void checkAxis(FlowPoint &At, const Launch &Run, size_t Index,
                 const Value &Size, int64_t Max) {
    TermPool &Terms = At.solver().Terms;
    StringRef Of = Index < BlockAt ? "grid" : "block";
    char Axis = "xyz"[Index % 3];
    auto Detail = static_cast<int64_t>(Index);
    check(
        At, Run,
        {Terms.equal(Size.Number, Terms.Zero), Size.Counts, hasZero, Detail},
        "zero-grid",
        [=](Valuation) {
          return formatv("with a {0} whose {1} is zero", Of, Axis).str();
        },
        "round up, as in (n + block - 1) / block, and skip the launch when "
        "there is no work");
    check(
        At, Run,
        {Terms.less(Terms.constant(Max), Size.Number), Size.Counts, isPastAxis,
         Detail},
        Of == "grid" ? "grid-size" : "block-size",
        [=](Valuation ValueOf) {
          return formatv("with a {0} whose {1} is {2}; the most is {3}", Of,
                         Axis, toString(ValueOf(Size.Number)), Max)
              .str();
        },
        Of == "grid" ? "put the long axis in x, or loop in the kernel"
                     : "use smaller blocks, and more of them");
  }

  void checkThreads(FlowPoint &At, const Launch &Run) {
    TermPool &Terms = At.solver().Terms;
    const Term *Threads = Terms.One, *Known = Terms.One;
    Units OfBlock;
    for (const Value &Size : Run.Block) {
      Threads = Terms.multiply(Threads, Size.Number);
      Known = Size.asInteger() ? Terms.multiply(Known, Size.Number) : Known;
      OfBlock = join(OfBlock, Size.Counts);
    }
    // An axis that is not known is at least 1.
    uint32_t Bound = boundOf(Run);
    if (Known->Number > (Bound != 0 ? Bound : MaxThreads))
      Threads = Known;
    check(
        At, Run,
        {Terms.less(Terms.constant(MaxThreads), Threads), OfBlock,
         hasMoreThreads, MaxThreads},
        "block-size",
        [=](Valuation ValueOf) {
          return formatv("with {0} threads in a block; the most is {1}",
                         toString(ValueOf(Threads)), MaxThreads)
              .str();
        },
        "use smaller blocks, and more of them");
    if (Bound != 0)
      check(At, Run,
            {Terms.within(Threads, {Bound + 1, MaxThreads}), OfBlock,
             hasMoreThreads, Bound},
            "launch-bounds",
            [=](Valuation ValueOf) {
              return formatv("with {0} threads in a block, but its "
                             "__launch_bounds__ allow {1}",
                             toString(ValueOf(Threads)), Bound)
                  .str();
            },
            "use smaller blocks, or raise the bound",
            {Run.Kernel.S->Where, "the bound is set here"});
  }

  void checkShared(FlowPoint &At, const Launch &Run) {
    TermPool &Terms = At.solver().Terms;
    const Value &Bytes = Run.SharedBytes;
    // The limit of a kernel is known only at the end, and may be a lower one.
    int64_t Min = Bytes.asInteger() ? 0 : MaxSharedByDefault;
    const Term *IsLarge = Terms.less(Terms.constant(Min), Bytes.Number);
    if (!Run.Kernel || At.solver().decide(At.path(), IsLarge) == false)
      return;
    At.concludeOnNumbers(
        {IsLarge, Bytes.Counts, hasMoreShared, Min},
        [this, &Run, Calls = At.callsFrom(Bytes.Counts.Depth)](
            function_ref<Conclusion(Box &)> Search) {
          Box Witness;
          Conclusion Ended = Search(Witness);
          if (!Ended.isFaulty())
            return conclude(Run.Where, Ended);
          Requests.push_back(
              {Run.Where, Run.Kernel.S->Key, Run.Spelling,
               static_cast<int64_t>(std::min<Wide>(
                   evaluate(Run.SharedBytes.Number, Witness).Min, INT64_MAX)),
               Calls, Ended.Inputs,
               witnessOf({.Path = Run.Path, .Values = Witness})});
        });
  }

  void reportLaunch(const Launch &Run, StringRef Pattern, const Twine &How,
                    StringRef Advice, const Note &Extra,
                    ArrayRef<Location> Calls) {
    Finding &F =
        report(Pattern, Run.Where,
               (Run.Spelling ? "kernel " + quoted(Run.Spelling) : "a kernel") +
                   " is launched " + How);
    if (Extra.Where)
      F.Notes.push_back(Extra);
    noteOutermostCall(F, Calls);
    F.Help.push_back(Advice.str());
  }

  void check(FlowPoint &At, const Launch &Run, const NumberFault &Fault,
             StringRef Pattern,
             llvm::unique_function<std::string(Valuation)> How,
             StringRef Advice, Note Extra = {}) {
    if (Fault.Holds->equals(0))
      return conclude(Run.Where, Conclusion::safe());
    std::vector<Location> Calls = At.callsFrom(Fault.Counts.Depth);
    once(At, Fault, {Run.Where, Calls, Pattern},
         [=, this, &Run, How = std::move(How),
          Extra = std::move(Extra)](Valuation ValueOf) mutable {
           reportLaunch(Run, Pattern, How(ValueOf), Advice, Extra, Calls);
         });
  }

  /// For what the kernel does here, and its launch does not allow.
  void addIfReached(FlowPoint &At, const Launch &Run, StringRef Pattern,
                    std::string How, StringRef Advice, StringRef Use) {
    once(At, Suspect(), {Run.Where, {}, Pattern},
         [=, this, &Run, How = std::move(How), Where = At.here()] {
           reportLaunch(Run, Pattern, How, Advice, {Where, Use.str()}, {});
         });
  }

  struct SharedRequest {
    Location Where;
    Name Key, Spelling;
    int64_t Bytes;
    std::vector<Location> Calls;
    std::string Inputs;
    WitnessRecord Witness;
  };
  std::vector<SharedRequest> Requests;
  /// The most that each kernel has opted in to; no name for any kernel.
  DenseMap<Name, int64_t> Configured;
  DenseMap<Name, DenseSet<const Symbol *>> StaticShared;
  std::set<Location> TestsGrid;
};

constexpr StringLiteral Patterns[] = {
    "block-size", "launch-bounds",       "grid-size",
    "zero-grid",  "shared-memory-limit", "shared-size-missing",
    "grid-sync",  "uneven-reduction"};

} // namespace

extern const Rule InvalidLaunchConfig = {
    "invalid-launch-config", Level::Error,
    "A launch's configuration is past a limit, or lacks what its kernel needs",
    Patterns, create<LaunchConfigCheck>};

} // namespace culint
