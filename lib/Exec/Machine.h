// The symbolic execution of the IR: one path at a time, with the paths joined
// where they meet. The parts are functions over a Machine.

#ifndef CULINT_EXEC_MACHINE_H
#define CULINT_EXEC_MACHINE_H

#include "Exec/Environment.h"
#include "Exec/Globals.h"
#include "Exec/Journal.h"
#include "Exec/OpaqueReads.h"
#include "Link/Program.h"

#include "llvm/ADT/SetVector.h"

namespace culint {

/// All that one walk keeps.
struct Machine {
  Machine(const Program &P, CodeCache &Code, Environment &Env)
      : P(P), Code(Code), Env(Env) {}
  Machine(const Machine &) = delete;

  Side side() const { return Stack.side(); }
  /// \p V with one more step in its trace, here.
  Value traced(const Value &V, Step::Kind K, Name Subject, Name Detail = {}) {
    return V.isPointer()
               ? Values.withStep(V, {K, Stack.here(), Subject, Detail})
               : V;
  }
  Value read(const Value &Address, ScalarType Type) {
    return Reads.load(Reads.asAddress(Address), {Type});
  }
  /// Ends the path if \p Holds cannot.
  void assume(const Term *Holds, Assumption::Kind K,
              const Term *Introduces = nullptr);

  const Program &P;
  CodeCache &Code;
  Environment &Env;

  TermPool Terms;
  PathSolver Solver{Terms};
  ValuePool Values{Terms};
  PathState Now;
  /// False once the path has ended, until another is taken up.
  bool IsAlive = true;
  MemoryModel Regions{Values, Solver, Now};
  OpaqueReads Reads{Values, Solver, Regions, Now};
  Globals Named{*this};
  CallStack Stack;
  Journal Log;

  /// The instructions run so far.
  int64_t Steps = 0;
  /// How much of its allowance the running call has used. From 1, no loop is
  /// unrolled; and the further past that, the sooner its values are given up.
  int64_t Overrun = 0;
  /// How far apart the sides of the latest comparison were, if both were known.
  std::optional<Wide> LastGap;
  /// The loops that are being walked for any iteration at once.
  unsigned OpenSummaries = 0;
  uint32_t LastDerivation = 0;
  /// The launch whose thread's events are recorded, if any.
  const Launch *Traced = nullptr;
  /// Which of a unit's views device code is taken from; 0 is the newest
  /// architecture's. And the functions that have been run, of those that
  /// differ.
  unsigned DeviceView = 0;
  llvm::SetVector<std::pair<const Module *, Name>> Variants;
  /// The side of a branch on the host that each undecided truth leads to.
  DenseMap<const Term *, const void *> Ways;
  /// What the program has to free, in the order in which it was made; and the
  /// work that has gone into looking for what it has lost.
  std::vector<Region *> Owned;
  DenseSet<const Region *> Lost;
  int64_t LeakEffort = 0;
  /// The results of unseen code for which a region has been lost so far.
  DenseMap<const Region *, const Term *> LostIf;
  /// What it has freed of memory that it was not seen to make.
  std::vector<const Region *> FreedOfOthers;
  /// The stream captures that have begun and not ended.
  unsigned OpenCaptures = 0;
  /// Some kernel waits in a loop for another thread; and some code calls a
  /// function that is not known.
  bool MayWait = false, CallsUnknownPointer = false;
  /// It has chosen a device other than the first.
  bool HasSetDevice = false;
  /// The places at which an input has been read.
  DenseSet<uint64_t> InputSites;
  /// How each two texts compare, by their keys.
  DenseMap<std::pair<uint64_t, uint64_t>, const Term *> TextOrders;
};

// Instructions.cpp
/// Runs \p I, which is where the top frame is, and gives its result.
Value execute(Machine &M, const Instruction &I);
/// Tells the environment of \p Used, and returns its address.
Value use(Machine &M, MemoryUse Used);
/// A copy of \p Bytes goes to \p Address.
void pasteAndTell(Machine &M, const Value &Address, const Term *Size,
                  const Contents &Bytes);

// Arithmetic.cpp
Value binary(Machine &M, const Instruction &I, const Value &A, const Value &B);
Value conversion(Machine &M, const Value &V, ScalarType From, ScalarType To);
Value difference(Machine &M, const Value &A, const Value &B, int64_t Stride);
Value element(Machine &M, const Instruction &I, const Value &Base,
              const Value &Index);
/// That \p V is not zero.
const Term *truthOf(Machine &M, const Value &V);

/// A term by which \p V may differ between threads; null if that is not known.
const Term *sourceOf(const Value &V);
/// What a kernel computes from \p A and \p B, of which not both are known.
Value opaqueFrom(Machine &M, const Value &A, const Value &B);

// Derivation.cpp
const Derivation *deriveBinary(Machine &M, const Instruction &I, const Value &A,
                               const Value &B, const Term *Result);
const Derivation *deriveConversion(Machine &M, const Value &V, ScalarType From,
                                   ScalarType To, const Term *Result);
const Derivation *deriveElement(Machine &M, const Value &Pointer,
                                const Value &Index);
/// The division on the host that gives \p V; null if none does.
const Derivation *divisionOf(const Value &V);

// ThreadEvents.cpp
/// \p New is here and on this path, unless it is of a loop.
void record(Machine &M, ThreadEvent New);
void recordAccess(Machine &M, const MemoryUse &Used);
/// \p V is computed with, or stored.
void recordUse(Machine &M, const Value &V);
Value callWarp(Machine &M, WarpCall Call);
ThreadScope scopeOf(const Value &Number);
/// For the primitives from Barrier to Trap.
Value runThreadEffect(Machine &M, const EffectCall &E);

// Calls.cpp
Value call(Machine &M, const Instruction &I);
Value callFunction(Machine &M, Definition Callee, Call C);
/// The device's \p Function for the architecture that the walk is of.
Definition variantOf(Machine &M, Definition Function);
/// Runs \p Callee's code from block \p First.
Value enter(Machine &M, Definition Callee, Side On, const Call &C,
            const Launch *Under = nullptr, BlockId First = 0);
enum class CodeKind : uint8_t {
  /// A library's that is known not to wait for the device, and any other's.
  Harmless,
  Library,
  /// Another's, but in no system header.
  Foreign,
  Project,
};
/// A call whose code is not followed.
Value callUnknown(Machine &M, const Call &C, CodeKind Kind, const Cause &Why);
/// Runs \p Take for each option of \p Targets but null, and joins the paths.
Value forEachTarget(Machine &M, const Value &Targets,
                    function_ref<Value(const Value &)> Take);

// Effects.cpp
Value runEffect(Machine &M, const Instruction &I, const Call &Operands);
/// The ends of a copy, with any symbol as the device's address.
std::pair<Value, Value> endsOfCopy(Machine &M, const EffectCall &Copy);

// InlinePtx.cpp
void runAsm(Machine &M, const Instruction &I, const Call &C);
/// A global address is the same whether it is generic or not.
Value convertAddress(Machine &M, const Value &Address, Memory To, Name By);
/// Whether \p Address is in memory of the same kind as \p Like.
Value testAddress(Machine &M, const Value &Address, Memory Like);

// Joins.cpp
/// Returns what holds on \p Into's path as it was, and not on \p Other's.
const Term *join(Machine &M, PathState &Into, const PathState &Other);

// Blocks.cpp
/// Runs \p F from block \p First, and leaves \p M where it returns.
Value runBody(Machine &M, Frame &F, BlockId First);

} // namespace culint

#endif
