#ifndef CULINT_EXEC_ENVIRONMENT_H
#define CULINT_EXEC_ENVIRONMENT_H

#include "Exec/CallStack.h"
#include "Exec/PathState.h"

namespace culint {

struct AsmVisit;

/// What the execution leaves to the walk that drives it: how far to go, what a
/// launch does, the order of work, and who is told of what.
class Environment {
public:
  /// Whether the host's call of \p Key is left to another unit's walks.
  virtual bool leavesToOthers(const Module &From, Name Key) = 0;
  /// Why \p Callee is not to be followed from here, if it is not.
  virtual std::optional<Reason> refuses(Definition Callee, Side On) = 0;
  /// Has \p Run execute \p F, which is on top of the stack.
  virtual void account(Frame &F, function_ref<void()> Run) = 0;
  /// Returns false to end the path before the block.
  virtual bool entersBlock(const Frame &F, BlockId Id) = 0;
  /// Whether \p Variable keeps the value that its initialiser gives it.
  virtual bool isNeverWritten(Definition Variable) = 0;

  virtual void launch(const Instruction &I, const Call &C) = 0;
  /// A call of an algorithm that may run the project's code on the device.
  virtual void runAlgorithm(Definition Algorithm, const Call &C) = 0;
  /// Before its effect on memory. Gives the result of one that makes a handle.
  virtual std::optional<Value> onEffect(const EffectCall &) = 0;
  /// Code runs that may wait for any work, or change \p Given if it is a graph.
  virtual void onUnknownCode(bool MayWait, ArrayRef<Passed> Given) = 0;

  virtual void onUse(const MemoryUse &) = 0;
  /// A use by device code whose address has to be aligned.
  virtual void onAlignedUse(const MemoryUse &) = 0;
  /// \p Pointer is put in the memory at \p Address.
  virtual void onPointerStored(const Value &Address, const Value &Pointer) = 0;
  virtual void onByteOffset(const Instruction &, const Value &Base,
                            const Value &Index) = 0;
  /// Device code adds to a variable that was \p Before, and \p Sum may wrap.
  virtual void onStep(const Term *Before, const Derivation &Sum) = 0;
  /// The host keeps the result of a narrowing conversion in a member.
  virtual void onNarrowedMember(const Derivation &) = 0;
  /// The host has made \p R, which it has to free; and has lost its last
  /// pointer to it.
  virtual void onAcquired(const Region &R) = 0;
  virtual void onLost(Region &R, bool IsByReturn) = 0;
  /// Device code reads a variable of its own that nothing has set.
  virtual void onUnsetRead(const Value &Address) = 0;
  virtual void onIndirectCall(const Value &Callee) = 0;
  virtual void onTableUse(const Value &Table, const Instruction &By) = 0;
  /// The code branches on \p Number, or keeps it where other code can.
  virtual void onDecision(const Term *Number) = 0;
  virtual void onAsm(const AsmVisit &) = 0;

  using Extra = const EnvironmentState *;
  virtual Extra join(Extra First, Extra Second) = 0;
  /// \p Head, for a loop's iteration \p Counter, if that ends with \p Back.
  /// Returns \p Head itself if that holds for the next iteration too.
  virtual Extra widen(Extra Head, Extra Back, const Term *Counter) = 0;
  /// \p Exit, once that loop has run \p Trips times if that is known. \p Back
  /// is null unless the exit is at the top of an iteration.
  virtual Extra leaveLoop(Extra Exit, Extra Back, const Term *Counter,
                          const Term *Trips) = 0;

protected:
  ~Environment() = default;
};

} // namespace culint

#endif
