// Streams, events, graphs, and the host's waiting.

#include "Host/Streams.h"

#include "Exec/Lifetimes.h"
#include "Models/LibraryNames.h"

namespace culint {

static QueueSet legacy() { return QueueSet::of(QueueSet::Legacy); }
static QueueSet otherEvents() { return QueueSet::of(QueueSet::OtherEvents); }

Value Streams::streamHandle(const Value &Given, Name Callee) {
  bool IsPerThread =
      Given.isNull() &&
      (isPerThreadVariant(Callee.str()) ||
       llvm::any_of(M.Stack.module().Build.Flags, selectsPerThreadStreams));
  return IsPerThread ? M.Values.integer(Handles::PerThread) : Given;
}

void Streams::onUnknownCode(bool MayWait, ArrayRef<Passed> Given) {
  if (MayWait) {
    Order.wait(QueueSet::all());
    Order.setDevice(std::nullopt);
  }
  for (const Passed &Each : Given)
    if (Each.V.target())
      Made.Graphs.erase(Each.V.Target);
}

/// The legacy stream takes turns with all blocking ones.
void Streams::enqueue(const Stream &On) {
  if (On.K == Stream::Kind::Unknown)
    Order.extend(legacy() | Made.blocking(), legacy() | Made.blocking());
  else if (On.K == Stream::Kind::Legacy)
    Order.extend(Made.blocking(), legacy());
  else if (On.K != Stream::Kind::NonBlocking)
    Order.extend(legacy(), On.Queues);
}

void Streams::waitFor(QueueSet Queues, Name By) {
  if (Queues.overlaps(legacy()))
    Queues |= Made.blocking();
  if (!Order.pending().empty())
    Order.wait(Queues,
               M.Terms.keep(Step{Step::Kind::InCall, M.Stack.here(), By}));
}

Value Streams::newHandle(const EffectCall &E) {
  Region *Fresh = nullptr;
  Region *&Handle =
      M.OpenSummaries != 0 ? Repeated[M.Stack.Top->siteKey()] : Fresh;
  if (!Handle) {
    // A model may keep a few words in it. What a loop stores there does not
    // outlast it.
    Handle = &M.Regions.allocate(
        Memory::Unknown,
        Contents(M.OpenSummaries != 0 && E.does(Primitive::Create)
                     ? M.Values.anything({Reason::Loop})
                     : M.Values.integer(0)));
    Handle->MayOutliveReset = E.does(Primitive::Create);
    Handle->K = Region::Kind::Handle;
    Handle->StandsForMany = M.OpenSummaries != 0;
  }
  if (E.Is.IsOwned)
    acquire(M, *Handle);
  return M.traced(M.Values.addressOf(*Handle, Side::Host), Step::Kind::Created,
                  E.Callee.Spelling);
}

void Streams::orderEvent(const EffectCall &E, const Stream &On) {
  std::optional<QueueSet> Known = Made.queuesOf(E.subject());
  // An event that is not known may have been recorded after anything.
  QueueSet Awaited = Known ? *Known | otherEvents() : QueueSet::all();
  if (E.does(Primitive::WaitForEvent))
    return waitFor(Awaited, E.Callee.Spelling);
  enqueue(On);
  if (E.does(Primitive::Record))
    Order.extend(On.MayBeNull ? On.orNull() | Made.blocking() : On.Queues,
                 Known.value_or(otherEvents()));
  else
    Order.extend(Awaited, On.orNull());
  if (Order.capturing().empty())
    return;
  for (Handles::Capture &Each : Made.Captures) {
    Each.Captured.HasEvents = true;
    if (E.does(Primitive::Record) && On.orNull().overlaps(Each.Streams)) {
      Each.Events |= Awaited;
    } else if (E.does(Primitive::FollowEvent) &&
               Awaited.overlaps(Each.Events)) {
      Each.Streams |= On.Queues;
      Order.setCapturing(Order.capturing() | On.Queues);
    }
  }
}

Value Streams::endCapture(const Stream &On, const EffectCall &E) {
  Value Handle = newHandle(E);
  Handles::Graph &Whole = Made.Graphs[Handle.Target];
  auto Ends = [&](const Handles::Capture &Each) {
    return Each.Streams.overlaps(On.orNull());
  };
  QueueSet Others;
  for (const Handles::Capture &Each : Made.Captures)
    if (Ends(Each))
      Whole = Each.Captured;
    else if (Order.capturing().overlaps(Each.Streams))
      Others |= Each.Streams;
  Order.setCapturing(Others);
  return Handle;
}

void Streams::launchGraph(const Stream &On, const Value &Handle, Name By) {
  auto Found = Made.Graphs.find(Handle.target());
  bool IsKnown = Found != Made.Graphs.end();
  // Its nodes may wait for any event, and record any.
  bool HasEvents = !IsKnown || Found->second.HasEvents;
  if (HasEvents)
    Order.extend(Made.events(), On.orNull());
  M.Regions.startEpoch(M.Now);
  startWork({.Spelling = By,
             .On = On,
             .Uses = IsKnown ? Found->second.Uses : std::vector<BufferUse>()});
  if (HasEvents)
    Order.extend(On.orNull(), otherEvents());
}

std::optional<Value> Streams::onEffect(const EffectCall &E) {
  Name By = E.Callee.Spelling;
  auto StreamAt = [&](Operand Which) {
    return Made.stream(
        streamHandle(E.Is.has(Which) ? E[Which] : M.Values.integer(0),
                     E.Callee.LibraryName),
        M.Terms);
  };
  switch (E.Is.Does) {
  case Primitive::CreateStream: {
    Value Handle = newHandle(E);
    Made.addStream(*Handle.Target, E.subject().asInteger() == 1);
    return Handle;
  }
  case Primitive::Create:
    return newHandle(E);
  case Primitive::Input:
  case Primitive::Output:
  case Primitive::InOut:
    noteOperand(E);
    break;
  case Primitive::Submit:
    // A library in C has been compiled with the legacy stream, whatever its
    // caller has.
    submit(E.Callee.Key == E.Callee.LibraryName ? streamOf(E.subject())
                                                : StreamAt(Operand::Subject),
           By);
    break;
  case Primitive::CurrentStream:
    if (!Current) {
      Current = newHandle(E);
      Made.addStream(*Current->Target, /*IsNonBlocking=*/true);
    }
    return Current;
  case Primitive::CreateEvent: {
    Value Handle = newHandle(E);
    Made.addEvent(*Handle.Target);
    return Handle;
  }
  case Primitive::EndCapture:
    return endCapture(StreamAt(Operand::Subject), E);
  case Primitive::SetDevice:
    Order.setDevice(E.subject().asInteger());
    break;
  case Primitive::WaitForDevice:
    Order.waitForDevice(
        M.Terms.keep(Step{Step::Kind::InCall, M.Stack.here(), By}));
    break;
  case Primitive::Enqueue:
    enqueue(StreamAt(Operand::Subject));
    break;
  case Primitive::Record:
  case Primitive::FollowEvent:
  case Primitive::WaitForEvent:
    orderEvent(E, StreamAt(Operand::Stream));
    break;
  case Primitive::WaitForStream:
    enqueue(StreamAt(Operand::Subject));
    waitFor(StreamAt(Operand::Subject).orNull(), By);
    break;
  case Primitive::Wait:
    Order.wait(QueueSet::all());
    break;
  case Primitive::Havoc:
    Made.Graphs.erase(E.subject().target());
    break;
  case Primitive::BeginCapture: {
    QueueSet Own = StreamAt(Operand::Subject).orNull();
    llvm::erase_if(Made.Captures, [&](const Handles::Capture &Each) {
      return Each.Streams.overlaps(Own) ||
             !Each.Streams.overlaps(Order.capturing());
    });
    Made.Captures.push_back({Own});
    Order.setCapturing(Order.capturing() | Own);
    break;
  }
  case Primitive::LaunchGraph:
    launchGraph(StreamAt(Operand::Stream), E.subject(), By);
    break;
  case Primitive::Copy:
  case Primitive::Fill:
  case Primitive::Free:
    if (E.Is.By == Performer::Cuda && !E.Is.IsInGraph && !E.Is.IsInContainer &&
        (!E.does(Primitive::Free) || E.Is.has(Operand::Stream)))
      startTransfer(E, StreamAt(Operand::Stream));
    break;
  default:
    break;
  }
  return std::nullopt;
}

} // namespace culint
