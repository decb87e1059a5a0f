#ifndef CULINT_HOST_WALK_H
#define CULINT_HOST_WALK_H

#include "Host/DeviceWrites.h"
#include "Host/Launcher.h"
#include "Host/WitnessRecorder.h"
#include "Host/Witnesses.h"

namespace culint {

/// One walk, from one entry point. It connects the execution with the budgets,
/// the launches, the order of work and the rules.
class Walk final : Environment, FlowPoint {
public:
  Walk(ProgramNotes &Notes, ArrayRef<FlowObserver *> Observers);

  /// With global variables as the program starts.
  void runMain(Definition Main);
  /// With nothing known of the arguments, or of the globals that may change.
  void runAlone(Definition Entry, Side On);
  /// From block \p First, with nothing known, up to where others have been.
  void runPart(Definition Function, BlockId First);

private:
  Call argumentsOf(Definition Entry, Side On, const Cause &Why);

  // Environment
  bool leavesToOthers(const Module &From, Name Key) override;
  std::optional<Reason> refuses(Definition Callee, Side On) override;
  void account(Frame &F, function_ref<void()> Run) override;
  bool entersBlock(const Frame &F, BlockId Id) override;
  bool isNeverWritten(Definition Variable) override {
    return Notes.isNeverWritten(Variable);
  }
  void launch(const Instruction &I, const Call &C) override;
  void runAlgorithm(Definition Algorithm, const Call &C) override {
    Kernels.runAlgorithm(Algorithm, C);
  }
  std::optional<Value> onEffect(const EffectCall &E) override;
  void onUnknownCode(bool MayWait, ArrayRef<Passed> Given) override {
    Queues.onUnknownCode(MayWait, Given);
  }
  void onUse(const MemoryUse &Used) override;
  void onAlignedUse(const MemoryUse &Used) override {
    tell(&FlowObserver::onAlignedAccess, Used);
  }
  void onStep(const Term *Before, const Derivation &Sum) override {
    tell(&FlowObserver::onStep, Before, Sum);
  }
  void onNarrowedMember(const Derivation &Narrowing) override {
    tell(&FlowObserver::onNarrowedMember, Narrowing);
  }
  void onAcquired(const Region &R) override {
    tell(&FlowObserver::onAcquired, R);
  }
  void onLost(Region &R, bool IsByReturn) override {
    tell(&FlowObserver::onLost, M.Values.addressOf(R, Side::Host), IsByReturn);
  }
  void onUnsetRead(const Value &Address) override {
    tell(&FlowObserver::onUnsetRead, Address);
  }
  void onPointerStored(const Value &Address, const Value &Pointer) override;
  void onByteOffset(const Instruction &I, const Value &Base,
                    const Value &Index) override;
  void onIndirectCall(const Value &Callee) override;
  void onTableUse(const Value &Table, const Instruction &By) override;
  void onDecision(const Term *Condition) override;
  void onAsm(const AsmVisit &Visit) override;
  Extra join(Extra First, Extra Second) override {
    return Queues.Order.join(First, Second);
  }
  Extra widen(Extra Head, Extra Back, const Term *Counter) override {
    return Queues.Order.widen(Head, Back, Counter);
  }
  Extra leaveLoop(Extra Exit, Extra Back, const Term *Counter,
                  const Term *Trips) override {
    return Queues.Order.leaveLoop(Exit, Back, Counter, Trips);
  }

  // FlowPoint
  const Program &program() const override { return Notes.P; }
  const Module &module() const override { return M.Stack.module(); }
  Side side() const override { return M.side(); }
  Location here() const override { return M.Stack.here(); }
  const Symbol &function() const override {
    return *M.Stack.projectFrame().Function.S;
  }
  std::pair<const Module *, CodePoint> position() const override {
    const Frame &F = M.Stack.projectFrame();
    return {F.Function.In, {F.Function.S, F.position()}};
  }
  std::vector<Location> callsFrom(unsigned Depth) const override {
    return M.Stack.callsFrom(Depth);
  }
  const Launch *launch() const override;
  bool isDeadCode() override { return IsOfHost && Notes.isUnused(*Start.S); }
  bool isFromMain() const override { return Searches.StartsProgram; }
  bool isFromOutside() const override { return IsFromOutside; }
  bool mayBeCaptured() const override { return M.OpenCaptures != 0; }
  const Frame &frame() const override { return *M.Stack.Top; }
  PathSolver &solver() override { return M.Solver; }
  PathCondition path() const override { return M.Now.Path; }
  Value peek(const Value &Address, int64_t Bytes) override;
  Value extentOf(const Region &R) override { return M.Regions.extentOf(R); }
  Lifetime lifetimeOf(const Region &R) override {
    return R.Index ? M.Regions.contentsOf(R).Life : Lifetime();
  }
  Stream streamOf(const Value &Handle) override {
    return Queues.streamOf(Handle);
  }
  bool hasEscaped(const Region &R) override {
    return R.Index && M.Regions.contentsOf(R).HasEscaped;
  }
  bool isGuarded(const Value &Pointer) const override;
  bool asksForPageableAccess(const Term *Condition) const override {
    return M.Reads.PageableAccess &&
           mentions(Condition, M.Reads.PageableAccess);
  }
  const DeviceWrites &deviceWrites() const override { return Writes; }
  void atFixpoint(llvm::unique_function<void()> Action) override {
    M.Log.defer(std::move(Action));
  }
  void concludeOnPointer(const Value &Option, bool IsMixed,
                         PointerCallback Conclude) override;
  void concludeOnNumbers(const NumberFault &Fault,
                         NumberCallback Conclude) override;

  void concludeOnAccess(AccessFault Fault, NumberCallback Conclude) override;
  Replayer replayer() override;

  template <class... Parameters, class... Arguments>
  void tell(void (FlowObserver::*Event)(FlowPoint &, Parameters...),
            const Arguments &...Given) {
    for (FlowObserver *Observer : Observers)
      (Observer->*Event)(*this, Given...);
  }

  /// The running call that pays for the steps, and for those of its short
  /// callees.
  struct Payer {
    Budgets::Account *Pays = nullptr;
    const Module *In = nullptr;
    /// What it had spent when this call began.
    int64_t SpentBefore = 0;
  };
  void check(const KernelSummary &Kernel, ArrayRef<RoutePoint> Route);
  void finish();
  void charge();
  void noteIndirectCall(const Value &Target);

  ProgramNotes &Notes;
  ArrayRef<FlowObserver *> Observers;
  Machine M;
  Streams Queues;
  Launcher Kernels;
  Witnesses Searches;
  WitnessRecorder Recorder;
  DeviceWrites Writes;
  Definition Start;
  bool IsOfHost = true, IsFromOutside = false;
  Payer Current;
  int64_t Charged = 0;
  /// Of the running function, if it is the project's.
  llvm::BitVector *Visited = nullptr;
  /// For a walk of a part: the blocks that others had been through.
  llvm::BitVector Known;
};

} // namespace culint

#endif
