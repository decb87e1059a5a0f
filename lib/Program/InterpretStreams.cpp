// What calls of libraries do to streams, events, graphs and the host's waiting.

#include "Program/Interpreter.h"

namespace culint {

using Kind = Value::Kind;

static constexpr int64_t NonBlockingFlag = 1;

Value Interpreter::streamHandle(const Value &Given, Name Callee) const {
  bool IsPerThread = Given.isNull() && (isPerThreadVariant(Callee.str()) ||
                                        llvm::any_of(module().Build.Flags,
                                                     selectsPerThreadStreams));
  return IsPerThread ? Value::integer(Handles::PerThread) : Given;
}

void Interpreter::mayWaitForAll() {
  if (side() == Side::Host)
    Now.Order.wait(AllQueues);
}

/// The legacy stream takes turns with all blocking ones.
void Interpreter::enqueue(const Stream &On) {
  if (On.K == Stream::Kind::Unknown)
    return Now.Order.extend(LegacyQueue | Made.blocking(),
                            LegacyQueue | Made.blocking());
  if (On.K == Stream::Kind::Legacy)
    return Now.Order.extend(Made.blocking(), LegacyQueue);
  Now.Order.extend(LegacyQueue, On.Queues & Made.blocking());
}

void Interpreter::waitFor(QueueSet Queues, Name By) {
  if ((Queues & LegacyQueue) != 0)
    Queues |= Made.blocking();
  if (!Now.Order.pending().empty())
    Now.Order.wait(Queues, Pool.keep(Step{Step::Kind::InCall, here(), By}));
}

static bool mayReturn(const Body &Code, BlockId From) {
  llvm::SmallSetVector<BlockId, 16> Reached;
  Reached.insert(From);
  for (size_t I = 0; I != Reached.size(); ++I) {
    const Block &B = Code.Blocks[Reached[I]];
    if (B.Begin != B.End && Code.Instructions[B.End - 1].Op == Opcode::Return)
      return true;
    for (BlockId Next : B.Next)
      if (Next != NoBlock)
        Reached.insert(Next);
  }
  return false;
}

bool Interpreter::leavesLoop(unsigned Way) const {
  const Body &Code = Top->code();
  BlockId Here = Top->InBlock, Next = Code.Blocks[Here].Next[Way];
  return Next > Here && llvm::any_of(Code.Blocks[Next - 1].Next,
                                     [&](BlockId To) { return To <= Here; });
}

bool Interpreter::mayReturnBy(unsigned Way) const {
  return mayReturn(Top->code(), Top->code().Blocks[Top->InBlock].Next[Way]);
}

void Interpreter::takeBranch(unsigned Way, Store &Taken) const {
  const Block &Branch = Top->code().Blocks[Top->InBlock];
  std::optional<int64_t> Sample = (*Top)[Branch.Condition].sample();
  if (Sample && (*Sample == 0) == (Way == 0) && !leavesLoop(Way))
    Taken.IsOffSample = true;
  // Neither a loop's own test chooses, nor a check that may end the program.
  if (side() == Side::Host && Taken.Order.hasDoubts() && !leavesLoop(0) &&
      !leavesLoop(1) && mayReturnBy(1 - Way))
    Taken.Order.takeSide(Branch, Way);
}

Object &Interpreter::newHandle(const Value &Into, Name By) {
  Object &Handle = objectHere(Memory::Unknown);
  write(Into, PointerSize, traced(addressOf(Handle), Step::Kind::Created, By));
  return Handle;
}

void Interpreter::orderEvent(StreamRole Does, const Stream &On,
                             const Value &Event, Name By) {
  std::optional<QueueSet> Known = Made.queuesOf(Event);
  // An event that is not known may have been recorded after anything.
  QueueSet Awaited = Known ? *Known | OtherEvents : AllQueues;
  if (Does == StreamRole::WaitsForEvent)
    return waitFor(Awaited, By);
  enqueue(On);
  if (Does == StreamRole::Records)
    Now.Order.extend(On.orNull() | (On.MayBeNull ? Made.blocking() : 0),
                     Known.value_or(OtherEvents));
  else
    Now.Order.extend(Awaited, On.orNull());
  if (Now.Order.capturing() == 0)
    return;
  Made.Captured.HasEvents = true;
  if (Does == StreamRole::MakesStreamWait)
    Now.Order.setCapturing(Now.Order.capturing() | On.Queues);
}

void Interpreter::launchGraph(const Stream &On, const Value &Handle, Name By) {
  auto Found =
      Made.Graphs.find(Handle.is(Kind::Address) ? Handle.Target : nullptr);
  bool IsKnown = Found != Made.Graphs.end();
  // Its nodes may wait for any event, and record any.
  bool HasEvents = !IsKnown || Found->second.HasEvents;
  if (HasEvents)
    Now.Order.extend(~(LegacyQueue | Made.blocking() | Made.nonBlocking()),
                     On.orNull());
  startWork({.Spelling = By, .On = On},
            IsKnown ? ArrayRef(Found->second.Uses) : ArrayRef<BufferUse>());
  if (HasEvents)
    Now.Order.extend(On.orNull(), OtherEvents);
}

/// A container's model runs neither its allocator nor its elements' code.
static bool hidesCode(const Symbol &Callee) {
  if (Callee.ElementSize == 0 || (!Callee.MayUseDevice && Callee.Code.empty()))
    return false;
  return !isElementAccess(Callee.LibraryName.str());
}

bool Interpreter::orderCall(const Symbol &Callee, const Call &C) {
  const StreamFunction &F = findStreamFunction(Callee.LibraryName);
  Name By = Callee.Spelling;
  if (F.Does == StreamRole::Reads)
    noteRangeReads(F, Callee, C);
  if (side() == Side::Device)
    return false;
  if (F.Does == StreamRole::Harmless || F.Does == StreamRole::Reads) {
    if (hidesCode(Callee))
      mayWaitForAll();
    return false;
  }
  if (F.Does == StreamRole::MayWait) {
    // Code that is followed tells what it does.
    if (Callee.Code.empty() || findKnownFunction(Callee.LibraryName) ||
        isDeviceAlgorithm(Callee.LibraryName.str()))
      mayWaitForAll();
    for (const Passed &Each : C.Arguments)
      if (Each.V.is(Kind::Address))
        Made.Graphs.erase(Each.V.Target);
    return false;
  }

  // The older form of a function may have its stream earlier, at the end.
  Value Given = F.Stream == NoArgument
                    ? Value::integer(0)
                    : C[std::min<size_t>(F.Stream, C.Arguments.size() - 1)];
  Stream On = Made.stream(streamHandle(Given, Callee.LibraryName));
  Value First = C[F.First];
  switch (F.Does) {
  case StreamRole::CreatesStream:
    Made.addStream(newHandle(C[0], By),
                   (First.asInteger().value_or(0) & NonBlockingFlag) != 0);
    return true;
  case StreamRole::CreatesEvent:
    Made.addEvent(newHandle(C[0], By));
    return true;
  case StreamRole::Enqueues:
    enqueue(On);
    return false;
  case StreamRole::Records:
  case StreamRole::MakesStreamWait:
  case StreamRole::WaitsForEvent:
    orderEvent(F.Does, On, First, By);
    return true;
  case StreamRole::WaitsForStream:
    enqueue(On);
    waitFor(On.orNull(), By);
    return true;
  case StreamRole::Registers:
  case StreamRole::Unregisters:
    mayWaitForAll();
    for (const Value &Option : First.options())
      if (Option.is(Kind::Address))
        Now.Order.setRegistered(*Option.Target,
                                F.Does == StreamRole::Registers);
    return false;
  case StreamRole::BeginsCapture:
    Made.Captured = {};
    Now.Order.setCapturing(Now.Order.capturing() | On.orNull());
    return false;
  case StreamRole::EndsCapture:
    Now.Order.setCapturing(0);
    Made.Graphs[&newHandle(First, By)] = std::exchange(Made.Captured, {});
    return true;
  case StreamRole::Instantiates:
    mayWaitForAll();
    callUnknown(C, /*IsProjectCode=*/false);
    write(First, PointerSize, C[F.Second]);
    return true;
  case StreamRole::LaunchesGraph:
    launchGraph(On, First, By);
    return true;
  default:
    startTransfer(F, Callee, On, C);
    return false;
  }
}

} // namespace culint
