// Writes down what the thread of a kernel does that others can notice.

#include "Exec/Machine.h"

#include "llvm/ADT/STLExtras.h"

#include <functional>

namespace culint {

using Kind = ThreadEvent::Kind;

static bool isTraced(const Machine &M) {
  return M.Traced && M.Stack.launch() == M.Traced;
}

static const Site *siteOf(Machine &M, Frame &F) {
  bool IsKernel = F.Function == M.Traced->Kernel;
  if (!F.CalledAt && !IsKernel)
    F.CalledAt = siteOf(M, *F.Caller);
  return M.Terms.keep(
      Site{F.Function, F.position(), F.CalledAt, F.siteKey(),
           F.isProjectCode() || IsKernel ? F.At->Where : F.CalledAt->Where});
}

void record(Machine &M, ThreadEvent New) {
  if (!isTraced(M))
    return;
  if (New.K < Kind::LoopBegin) {
    New.At = siteOf(M, *M.Stack.Top);
    New.Path = M.Now.Path;
  }
  if (New.isBlockBarrier())
    M.Traced->LastBarrier = New.At->Where;
  M.Log.Events.push_back(New);
}

static const Term *storedTerm(Machine &M, const Value &V) {
  if (V.term() || V.target())
    return V.Number;
  const Term *Source = sourceOf(V);
  return Source ? M.Terms.variable({.K = FreeVariable::Kind::Data,
                                    .Why = {Reason::Data},
                                    .Source = Source},
                                   {})
                : nullptr;
}

void recordAccess(Machine &M, const MemoryUse &Used) {
  if (!isTraced(M) || Used.How == Use::Unknown || Used.How == Use::Overwrite ||
      Used.Address.ifAlways([](const Value &Option) {
        return Option.target() && Option.Target->isThreadPrivate();
      }))
    return;
  bool IsRead = Used.How == Use::Read || Used.How == Use::Poll;
  ThreadEvent New{.K = IsRead ? Kind::Read
                       : Used.How == Use::Signal && !Used.IsVolatile
                           ? Kind::Atomic
                           : Kind::Write,
                  .Scope = Used.Scope,
                  .IsVolatile = Used.IsVolatile || Used.How == Use::Poll,
                  .Alignment = Used.Alignment};
  const Value *Only = Used.Address.ifAlways(std::mem_fn(&Value::target));
  if (Only && Only->Target->K == Region::Kind::Data &&
      !Only->Target->IsSummary &&
      llvm::count_if(Used.Address.options(), std::mem_fn(&Value::isPointer)) ==
          1 &&
      Used.Bytes && Used.Bytes->isConstant() &&
      Used.Bytes->Number <= UINT16_MAX) {
    New.Buffer = Only->Target;
    New.Offset = Only->Number;
    New.Trace = Only->Trace;
    New.Bytes = static_cast<uint32_t>(Used.Bytes->Number);
  }
  if (!IsRead)
    New.Stored = storedTerm(M, Used.Stored);
  record(M, New);
}

void recordUse(Machine &M, const Value &V) {
  const Term *Number = V.term();
  while (Number && Number->is(Term::Kind::Wrap))
    Number = Number->Operands[0];
  const FreeVariable *Is = V.is(Value::Kind::Opaque) && V.From ? &V.From->Gives
                           : Number && Number->is(Term::Kind::Variable)
                               ? Number->Variable
                               : nullptr;
  if (Is && Is->Shuffled)
    record(M, {.K = Kind::ShuffleUse,
               .Call = static_cast<const WarpCall *>(Is->Shuffled)});
}

/// Most calls name all lanes of whole warps, and read within their width.
static bool isPlainlyRight(const Launch &Run, const WarpCall &Call) {
  if (!Call.Mask || !Call.Mask->isConstant() ||
      wrap(Call.Mask->Number, UInt32Type) != UINT32_MAX)
    return false;
  if (Call.Reads == Shuffle::None)
    return true;
  Wide Threads = 1;
  for (const Term *Size : ArrayRef(Run.Coordinates).slice(6, 3))
    Threads *= Size->isConstant()                     ? Size->Number
               : Size->has(FreeVariable::Kind::Input) ? 1
                                                      : WarpSize;
  return Call.Width && Call.Width->equals(WarpSize) &&
         (Call.Reads == Shuffle::Index ||
          (Call.Lane && Call.Lane->Range.Max < WarpSize &&
           (Call.Reads != Shuffle::Xor || Threads % WarpSize == 0)));
}

Value callWarp(Machine &M, WarpCall Call) {
  OpaqueSource Result{
      .Gives = {.Why = {Reason::OtherThread, Call.Function, M.Stack.here()}}};
  if (!isTraced(M))
    return Value::opaque(M.Terms.keep(Result));
  ThreadEvent New{.K = Kind::Barrier, .Scope = ThreadScope::Warp};
  if (!isPlainlyRight(*M.Traced, Call)) {
    Call.At = siteOf(M, *M.Stack.Top);
    New.Call = M.Terms.keep(Call);
    Result.Gives.Shuffled = Call.Reads == Shuffle::None ? nullptr : New.Call;
  }
  record(M, New);
  return Value::opaque(M.Terms.keep(Result));
}

ThreadScope scopeOf(const Value &Number) {
  int64_t Known = Number.asInteger().value_or(0);
  return Known >= 0 && Known <= llvm::to_underlying(ThreadScope::Grid)
             ? static_cast<ThreadScope>(Known)
             : ThreadScope::Unknown;
}

Value runThreadEffect(Machine &M, const EffectCall &E) {
  Value Subject = E.subject();
  const Launch *Run = M.Stack.launch();
  switch (E.Is.Does) {
  case Primitive::Barrier:
  case Primitive::Fence:
    record(M, {.K = E.does(Primitive::Fence) ? Kind::Fence : Kind::Barrier,
               .Scope = scopeOf(Subject)});
    return {};
  case Primitive::WarpCall:
    return callWarp(M, {E.Callee.Spelling, E.Is.Reads, Subject.term(),
                        E[Operand::Lane].term(), E[Operand::Width].term()});
  case Primitive::Partition:
    if (Run)
      Run->HasNestedTiles |= scopeOf(Subject) != ThreadScope::Block;
    return M.Values.integer(!Run || Run->HasNestedTiles);
  case Primitive::Scratch:
    // An algorithm that needs no storage has an empty class for it.
    return E.written(Operand::Subject).ReferentSize > PointerSize
               ? Subject
               : M.Values.integer(0);
  case Primitive::Collective:
    record(M, {.K = Kind::Collective,
               .Buffer = Subject.target(),
               .Offset = Subject.target() ? Subject.Number : nullptr});
    return {};
  case Primitive::WaitForDependency:
    record(M, {.K = Kind::DependencyWait});
    return {};
  default:
    M.IsAlive = false;
    return {};
  }
}

} // namespace culint
