// The value-flow analysis, as the rules see it. It runs the program on
// abstract values, into each call and launch with that call's own arguments.

#ifndef CULINT_PROGRAM_FLOW_H
#define CULINT_PROGRAM_FLOW_H

#include "Program/LinkedBuild.h"
#include "Program/Shortfall.h"
#include "Program/Value.h"

#include "llvm/ADT/FunctionExtras.h"

namespace culint {

struct AsmVisit;
struct Conflict;

/// An argument, evaluated.
struct Passed {
  Value V;
  uint32_t ObjectSize = 0;
  bool PointsToConst = false;
  uint32_t PointeeSize = 0;
  uint32_t InnerSize = 0;
  bool PointsToRow = false;
};

/// A call as its callee or its model sees it.
struct Call {
  SmallVector<Passed, 8> Arguments;
  /// Where a returned object goes.
  std::optional<Value> Result;

  Value operator[](size_t Index) const {
    return Index < Arguments.size() ? Arguments[Index].V : Value();
  }
  Call withoutFirst() const {
    Call Rest = *this;
    if (!Arguments.empty())
      Rest.Arguments.erase(Rest.Arguments.begin());
    return Rest;
  }
};

/// Of a kernel, or of a function object by a library's algorithm.
struct Launch {
  Location Where;
  Name Spelling;
  /// Its device code; null if that is not known.
  Definition Kernel;
  std::array<Value, 3> Grid, Block;
  Value SharedBytes;
  bool MayBeCooperative = false;
  /// None where the library that launches it is left to choose.
  std::optional<Value> Stream;
  bool MayRecordEvent = false;
  /// The kernel's own. They last only as long as FlowObserver::onLaunch runs.
  ArrayRef<Passed> Arguments;
};

/// The point that the analysis has come to.
class FlowPoint {
public:
  virtual const Program &program() const = 0;
  /// The unit whose code is running, and on which side.
  virtual const Module &module() const = 0;
  virtual Side side() const = 0;
  /// In a library's code, the project's call that led there.
  virtual Location here() const = 0;
  /// The function that here() is in.
  virtual const Symbol &function() const = 0;
  /// The project's calls that lead here, from the one at \p Depth inwards.
  virtual std::vector<Location> callsFrom(unsigned Depth) const = 0;
  /// Whether a branch that could not be decided has been taken since \p Pointer
  /// was made. It may be there to keep that very pointer from coming here.
  virtual bool isGuarded(const Value &Pointer) const = 0;
  /// The launch that the running device code comes of, if it is known.
  virtual const Launch *launch() const = 0;
  /// The run began at a function that the program never calls.
  virtual bool isDeadCode() = 0;
  /// What is at \p Address now.
  virtual Value read(const Value &Address, int64_t Size) = 0;

  /// Runs \p Action later, if what is known here holds for every pass of the
  /// loops around it, and the branches taken on the way agree. Values and their
  /// traces last until then.
  virtual void onceSettled(llvm::unique_function<void()> Action) = 0;

protected:
  ~FlowPoint() = default;
};

class FlowObserver {
public:
  virtual ~FlowObserver() = default;

  /// Of memory that code reads or writes, itself or \p By a library's function.
  virtual void onAccess(FlowPoint &, const Value & /*Address*/, Name /*By*/) {}
  /// An Element whose index is a count of bytes.
  virtual void onByteOffset(FlowPoint &, const Instruction &,
                            const Value & /*Base*/, const Value & /*Index*/) {}
  /// Before it takes effect.
  virtual void onKnownCall(FlowPoint &, const KnownFunction &, const Symbol &,
                           const Call &) {}
  virtual void onLaunch(FlowPoint &, const Launch &) {}
  virtual void onIndirectCall(FlowPoint &, const Value & /*Callee*/) {}
  /// A virtual call, or a use of a virtual base.
  virtual void onTableUse(FlowPoint &, const Value & /*Table*/,
                          bool /*IsForBase*/) {}
  /// A statement of inline PTX.
  virtual void onAsm(FlowPoint &, const AsmVisit &) {}
  /// Host code hands a pointer to a kernel or puts it in the device's memory.
  virtual void onTransfer(FlowPoint &, const Value & /*Pointer*/) {}
  /// The host reads what earlier work may still be writing.
  virtual void onEarlyRead(FlowPoint &, const Conflict &) {}
  /// Work is put in a stream while work in another may be using its memory.
  virtual void onUnorderedWork(FlowPoint &, const Conflict &) {}
};

/// Starts from `main`, and then with unknown arguments from each function in
/// \p New that has not been seen.
std::vector<Shortfall> followValues(const LinkedBuild &Build, const Program &P,
                                    const Portion &New,
                                    ArrayRef<FlowObserver *> Observers);

/// The keys of the device symbols that \p M still needs once nvcc has inlined
/// its calls and dropped the branches that their constant arguments rule out.
DenseSet<Name> findOptimisedUses(const LinkedBuild &Build, const Program &P,
                                 const Module &M);

} // namespace culint

#endif
