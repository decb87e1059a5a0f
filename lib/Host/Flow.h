// The walk through a program, as the rules see it. It runs the code
// symbolically, into each call and launch with that call's own arguments.

#ifndef CULINT_HOST_FLOW_H
#define CULINT_HOST_FLOW_H

#include "Exec/Call.h"
#include "Exec/CallStack.h"
#include "Exec/Span.h"
#include "Host/Coverage.h"
#include "Host/FlowTask.h"
#include "Kernel/InputSearch.h"
#include "Link/CallPath.h"
#include "Link/LimitHit.h"
#include "Link/LinkedBuild.h"
#include "Symbolic/Search.h"

#include "llvm/ADT/FunctionExtras.h"

namespace culint {

struct Arrival;
struct AsmVisit;
struct Conflict;
class DeviceWrites;
class KernelAnalysis;
struct Lifetime;
struct Stream;
class WitnessRecorder;
struct Work;

/// A fault that depends on numbers.
struct NumberFault {
  /// Holds if there is one.
  const Term *Holds = nullptr;
  /// Of the numbers that go into it.
  Units Counts;
  /// Whether the replay has met it.
  bool (*IsMet)(const Arrival &, int64_t Detail) = nullptr;
  int64_t Detail = 0;
};

/// A fault of an access, which depends on sizes.
struct AccessFault {
  /// Its path and its grid are filled in.
  SizeFault Is;
  /// It cannot happen if none of these is negative, given Guard unless that is
  /// null. With none, only the search can show that.
  SmallVector<const Term *, 2> Margins;
  const Term *Guard = nullptr;
  /// Unless null, the replay needs a value for each input in this too.
  const Term *Address = nullptr;
  /// For its record: a caller's buffer, and the bytes that this is taken to
  /// have.
  const Region *Buffer = nullptr;
  const Term *BufferBytes = nullptr;
  /// Whether the replay of a witness has met it.
  std::function<bool(const Arrival &, const Box &Witness)> IsMet;
};

/// A concrete run towards a point that the walk has come to.
struct Rerun {
  Box Values;
  /// As in ReplayRequest.
  std::optional<Wide> Datum;
  std::optional<std::array<Wide, 6>> Sizes;
  ArrayRef<const Instruction *> MustWrap;
  /// What is to hold of the branches that the run cannot decide.
  ArrayRef<const Term *> Ways;
  function_ref<bool(const Arrival &)> Faults;
};

/// The point that the walk has come to.
class FlowPoint {
public:
  /// Each is given the search for a witness, which it need not run.
  using PointerCallback =
      llvm::unique_function<void(function_ref<Conclusion()>)>;
  using NumberCallback =
      llvm::unique_function<void(function_ref<Conclusion(Box &Witness)>)>;

  virtual const Program &program() const = 0;
  /// The unit whose code is running, and on which side.
  virtual const Module &module() const = 0;
  virtual Side side() const = 0;
  /// In a library's code, the project's call that led there.
  virtual Location here() const = 0;
  /// The function that here() is in.
  virtual const Symbol &function() const = 0;
  /// The instruction of that function, and its unit.
  virtual std::pair<const Module *, CodePoint> position() const = 0;
  /// The project's calls that lead here, from the one at \p Depth inwards.
  virtual std::vector<Location> callsFrom(unsigned Depth) const = 0;
  /// The launch that the running device code comes of, if it is known.
  virtual const Launch *launch() const = 0;
  /// The walk began at a function that the program never calls.
  virtual bool isDeadCode() = 0;
  /// The walk began at `main`, so the path has every branch on the way here.
  virtual bool isFromMain() const = 0;

  /// It began at a function that only callers outside the build call.
  virtual bool isFromOutside() const = 0;
  /// Work that starts here may only be put in a graph, and run later.
  virtual bool mayBeCaptured() const = 0;
  /// The instruction that runs, and the values of the registers before it.
  virtual const Frame &frame() const = 0;
  virtual PathSolver &solver() = 0;
  virtual PathCondition path() const = 0;
  /// What is known to be at \p Address now; opaque or unset if nothing is.
  virtual Value peek(const Value &Address, int64_t Bytes) = 0;
  /// In bytes; opaque if it is not known.
  virtual Value extentOf(const Region &) = 0;
  virtual Lifetime lifetimeOf(const Region &) = 0;
  /// Null is the legacy stream.
  virtual Stream streamOf(const Value &Handle) = 0;
  virtual bool hasEscaped(const Region &) = 0;
  /// Whether a branch has been taken since \p Pointer was made. It may be there
  /// to keep that very pointer from coming here.
  virtual bool isGuarded(const Value &Pointer) const = 0;
  /// Whether \p Condition has the device's answer on pageable memory in it.
  virtual bool asksForPageableAccess(const Term *Condition) const = 0;
  /// Complete once the walk has settled.
  virtual const DeviceWrites &deviceWrites() const = 0;

  // Each of these calls back when the walk ends, and only if the pass over each
  // loop around here was the last. Values and their traces last until then.
  virtual void atFixpoint(llvm::unique_function<void()> Action) = 0;
  /// Whether a run comes here with \p Option, an option of a pointer. If that
  /// \p IsMixed, others would be no fault.
  virtual void concludeOnPointer(const Value &Option, bool IsMixed,
                                 PointerCallback Conclude) = 0;
  /// Whether the program's own values reach \p Fault here.
  virtual void concludeOnNumbers(const NumberFault &Fault,
                                 NumberCallback Conclude) = 0;
  /// Whether the inputs that the code means to handle reach \p Fault here.
  virtual void concludeOnAccess(AccessFault Fault, NumberCallback Conclude) = 0;
  /// Says whether a run towards here meets its fault. It lasts as long as the
  /// walk's terms do.
  using Replayer = std::function<bool(const Rerun &)>;
  virtual Replayer replayer() = 0;

protected:
  ~FlowPoint() = default;
};

class FlowObserver {
public:
  virtual ~FlowObserver() = default;

  /// Before all else. \p Witnesses lasts until the walk has ended.
  virtual void onWalkBegin(const WitnessRecorder & /*Witnesses*/) {}
  /// Of memory that code reads or writes, itself or by a library's function.
  virtual void onAccess(FlowPoint &, const MemoryUse &) {}
  /// Likewise by device code, if the address has to be aligned.
  virtual void onAlignedAccess(FlowPoint &, const MemoryUse &) {}
  /// As in Environment.
  virtual void onStep(FlowPoint &, const Term * /*Before*/,
                      const Derivation & /*Sum*/) {}
  virtual void onNarrowedMember(FlowPoint &, const Derivation &) {}
  virtual void onAcquired(FlowPoint &, const Region &) {}
  virtual void onLost(FlowPoint &, const Value & /*Pointer*/,
                      bool /*IsByReturn*/) {}
  /// The address is unset for a variable that has none.
  virtual void onUnsetRead(FlowPoint &, const Value & /*Address*/) {}
  /// An Element whose index is a count of bytes.
  virtual void onByteOffset(FlowPoint &, const Instruction &,
                            const Value & /*Base*/, const Value & /*Index*/) {}
  /// Before it happens. A container's work on its own elements is left out.
  virtual void onEffect(FlowPoint &, const EffectCall &) {}
  virtual void onLaunch(FlowPoint &, const Launch &) {}
  virtual void onIndirectCall(FlowPoint &, const Value & /*Callee*/) {}
  /// A virtual call, or a use of a virtual base.
  virtual void onTableUse(FlowPoint &, const Value & /*Table*/,
                          bool /*IsForBase*/) {}
  /// Host code branches on a number that is not fixed, or keeps it for later.
  virtual void onDecision(FlowPoint &, const Term * /*Number*/) {}
  /// A statement of inline PTX.
  virtual void onAsm(FlowPoint &, const AsmVisit &) {}
  /// Host code hands a pointer to a kernel or puts it in the device's memory.
  virtual void onTransfer(FlowPoint &, const Value & /*Pointer*/) {}

  /// After all else. The walk's terms and regions are gone from here on.
  virtual void onWalkEnd() {}

  // The rest come when the walk ends.
  /// Once for each launch that differs from the others, and for each kernel
  /// that has none.
  virtual void onKernel(KernelAnalysis &) {}
  /// Work is put in a stream. If it \p IsDropped, later work is no longer
  /// compared with all of it.
  virtual void onWork(const Work &, bool /*IsDropped*/) {}
  // These two return whether they have reported.
  /// The host reads a buffer that earlier work may still be writing.
  virtual bool onEarlyRead(const Conflict &) { return false; }
  /// Work is put in a stream while work in another may be using its buffer.
  virtual bool onUnorderedWork(const Conflict &) { return false; }
};

struct FlowResult {
  std::vector<LimitHit> LimitsHit;
  std::vector<CheckedPlace> Launches;
  /// Only from the task of a unit.
  std::vector<Footprint> Footprints;
};

/// Starts from `main`. Then it starts with unknown arguments from each function
/// of \p Task that has not been followed for all its calls, and last from each
/// part of a function that no path has come to.
FlowResult followValues(const LinkedBuild &Build, const Program &P,
                        const FlowTask &Task,
                        ArrayRef<FlowObserver *> Observers);

/// The keys of the device symbols that \p M still needs once nvcc has inlined
/// its calls and dropped the branches that their constant arguments rule out.
DenseSet<Name> findOptimisedUses(const LinkedBuild &Build, const Program &P,
                                 const Module &M);

} // namespace culint

#endif
