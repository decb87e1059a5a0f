#ifndef CULINT_HOST_LAUNCHER_H
#define CULINT_HOST_LAUNCHER_H

#include "Host/ProgramNotes.h"
#include "Host/Streams.h"
#include "Kernel/Summary.h"

namespace culint {

/// Takes each launch into its kernel, which it runs as one symbolic thread.
class Launcher {
public:
  Launcher(Machine &M, ProgramNotes &Notes, Streams &Queues, FlowPoint &At,
           ArrayRef<FlowObserver *> Observers)
      : M(M), Notes(Notes), Queues(Queues), At(At), Observers(Observers) {}

  /// With `<<<...>>>`, by a library's function, and by its algorithm.
  void launch(const Instruction &I, const Call &C);
  void launch(const EffectCall &E);
  void runAlgorithm(Definition Algorithm, const Call &C);
  /// The library's function \p By has a kernel of its own call \p Function.
  void callOnDevice(const Value &Function, Name By);

  /// With a grid and a block of any size.
  void runAlone(Definition Function, const Call &C);

  void noteUse(const MemoryUse &Used);
  /// Called with each pointer that the host gives to a kernel.
  llvm::unique_function<void(const Value &)> OnTransfer;
  llvm::unique_function<void(KernelSummary)> OnSummary;
  /// The step at which the running kernel began.
  int64_t FirstStep = 0;

private:
  Launch configuration(const Value &Grid, const Value &Block,
                       const Value &SharedBytes);
  void launchEach(const Value &Kernel, const Launch &How,
                  function_ref<Call(const Symbol &)> ArgumentsFor);
  void launchKernel(Launch How, Call C);
  /// Returns false if the launch has no thread.
  bool makeThread(Launch &How);
  ArrayRef<GivenScalar> keepArguments(const Symbol &Kernel, const Call &C);
  void runThread(Launch &How, const Call &Given);
  /// For each older architecture whose code for it differs.
  void runOtherViews(const Launch &How, const Call &C, const PathState &Before);
  void skipKernel(const Launch &How, const Call &C, const Cause &Why);

  Machine &M;
  ProgramNotes &Notes;
  Streams &Queues;
  FlowPoint &At;
  ArrayRef<FlowObserver *> Observers;
  /// Of the launch from the host that is running.
  std::vector<BufferUse> Uses;
};

} // namespace culint

#endif
