// Which buffers launches, copies and the host use, and where those uses clash.

#include "Host/Streams.h"

#include "Exec/Placement.h"

namespace culint {

static constexpr size_t MaxUses = 96;

std::optional<BufferUse> Streams::bufferUse(const MemoryUse &Used) {
  const Value &Address = Used.Address;
  const Value *Only = Address.ifAlways(std::mem_fn(&Value::target));
  if (!Only || Used.How == Use::Unknown || Used.How == Use::Overwrite ||
      Used.Bytes == M.Terms.Zero ||
      llvm::count_if(Address.options(), std::mem_fn(&Value::isPointer)) != 1)
    return std::nullopt;
  Region &Buffer = *Only->Target;
  if (Buffer.isThreadPrivate() || Buffer.In == Memory::Shared ||
      Buffer.K != Region::Kind::Data || Buffer.IsSummary || isStandIn(*Only))
    return std::nullopt;
  return BufferUse{&Buffer,
                   Used.How == Use::Poll ? Use::Signal : Used.How,
                   Only->Number,
                   Used.Bytes ? Used.Bytes : M.Terms.One,
                   M.Regions.extentOf(Buffer).term(),
                   M.Now.Path,
                   Only->Trace};
}

void Streams::addUse(std::vector<BufferUse> &Uses,
                     const std::optional<BufferUse> &New) {
  if (New && Uses.size() < MaxUses &&
      llvm::none_of(Uses, [&](const BufferUse &Old) {
        return Old.Buffer == New->Buffer && Old.How == New->How &&
               Old.Offset == New->Offset && Old.Bytes == New->Bytes;
      }))
    Uses.push_back(*New);
}

bool Streams::isSharedWithHost(const Region &Buffer) {
  return Buffer.In == Memory::Pinned || Buffer.In == Memory::Managed ||
         (Buffer.MayBeRegistered && Buffer.Index &&
          M.Regions.contentsOf(Buffer).IsRegistered);
}

const Work &Streams::keep(Work New) {
  for (const Frame *F = M.Stack.Top; F; F = F->Caller)
    if (F->isProjectCode() && F->At->Where)
      New.Calls.insert(New.Calls.begin(),
                       {F->At->Where, F->Function.S->Spelling});
  if (New.Calls.empty())
    New.Calls.emplace_back();
  return Works.emplace_back(std::move(New));
}

void Streams::tell(std::vector<Conflict> Found,
                   bool (FlowObserver::*Event)(const Conflict &)) {
  if (Found.empty())
    return;
  M.Log.defer([Found = std::move(Found), Event, Observers = Observers] {
    for (FlowObserver *Observer : Observers)
      (void)llvm::any_of(Found, [&](const Conflict &Each) {
        return (Observer->*Event)(Each);
      });
  });
}

void Streams::tellOfWork(const Work &What, bool IsDropped) {
  M.Log.defer([&What, IsDropped, Observers = Observers] {
    for (FlowObserver *Observer : Observers)
      Observer->onWork(What, IsDropped);
  });
}

std::optional<ArrayRef<const Region *>>
Streams::lastWrittenIn(const Value &Handle) {
  QueueSet Queues = Made.stream(Handle, M.Terms).Queues;
  for (const StreamOrder::Pending &Each : llvm::reverse(Order.pending())) {
    if (!Each.What->On.Queues.overlaps(Queues))
      continue;
    SmallVector<const Region *> Written;
    for (const BufferUse &Own : Each.What->Uses)
      if (Own.How != Use::Read && Each.What->IsKernel)
        Written.push_back(Own.Buffer);
    return M.Terms.keepAll<const Region *>(Written);
  }
  return std::nullopt;
}

void Streams::onHostRead(const MemoryUse &Read) {
  std::optional<BufferUse> Used =
      Order.pending().empty() ? std::nullopt : bufferUse(Read);
  if (!Used || !isSharedWithHost(*Used->Buffer))
    return;
  const Work *Reader = nullptr;
  std::vector<Conflict> Found;
  // The latest write is the one to wait for.
  for (const StreamOrder::Pending &Each : llvm::reverse(Order.pending()))
    for (const BufferUse &Own : Each.What->Uses)
      if (Own.How != Use::Read && Own.Buffer == Used->Buffer) {
        Reader =
            Reader ? Reader : &keep({.Spelling = Read.By, .Uses = {*Used}});
        Found.push_back({Each.What, &Own, Reader, Reader->Uses.data(),
                         Each.WrongWait, Each.While, &M.Terms});
      }
  tell(std::move(Found), &FlowObserver::onEarlyRead);
}

/// Kernels that both signal through one buffer may be keeping their own order.
static bool talk(const Work &A, const Work &B) {
  return llvm::any_of(A.Uses, [&](const BufferUse &Mine) {
    return Mine.How == Use::Signal &&
           llvm::any_of(B.Uses, [&](const BufferUse &Theirs) {
             return Theirs.How == Use::Signal && Theirs.Buffer == Mine.Buffer;
           });
  });
}

void Streams::startWork(Work What) {
  if (What.On.Queues.overlaps(Order.capturing())) {
    for (const BufferUse &Each : What.Uses) {
      for (Handles::Capture &Into : Made.Captures)
        if (Into.Streams.overlaps(What.On.Queues))
          addUse(Into.Captured.Uses, Each);
      // It is written at each launch of the graph, and not now.
      if (Each.How != Use::Read)
        M.Regions.escape(M.Values.addressOf(*Each.Buffer, Side::Device));
    }
    return;
  }
  enqueue(What.On);
  bool WritesForHost = llvm::any_of(What.Uses, [&](const BufferUse &Each) {
    return Each.How != Use::Read && isSharedWithHost(*Each.Buffer);
  });
  if (What.Uses.empty() ||
      (What.On.K == Stream::Kind::Unknown && !WritesForHost))
    return;

  What.Device = Order.device();
  const Work &New = keep(std::move(What));
  tellOfWork(New, New.Uses.size() == MaxUses);
  for (const StreamOrder::Pending &Old : llvm::reverse(Order.pending())) {
    const Stream &Theirs = Old.What->On;
    // Each device has a default stream of its own.
    bool AreOfTwoDevices = Old.Device && New.Device &&
                           Old.Device != New.Device && Theirs.isDefault() &&
                           New.On.isDefault() && Old.What->IsKernel &&
                           New.IsKernel;
    if ((Old.HappensBefore.overlaps(New.On.Queues) && !AreOfTwoDevices) ||
        (Theirs.MayBeNull && New.On.MayBeNull) || talk(*Old.What, New))
      continue;
    const Term *While = Old.While && New.On.IsCreated
                            ? M.Terms.all({Old.While, New.On.IsCreated})
                        : Old.While ? Old.While
                                    : New.On.IsCreated;
    std::vector<Conflict> Found;
    for (const BufferUse &Earlier : Old.What->Uses)
      for (const BufferUse &Later : New.Uses)
        if (Earlier.Buffer == Later.Buffer &&
            (Earlier.How != Use::Read || Later.How != Use::Read))
          Found.push_back({Old.What, &Earlier, &New, &Later, Old.WrongWait,
                           While, &M.Terms});
    tell(std::move(Found), &FlowObserver::onUnorderedWork);
  }
  if (const Work *Dropped = Order.start(New))
    tellOfWork(*Dropped, /*IsDropped=*/true);
}

void Streams::onKernel(const Launch &How, std::vector<BufferUse> Uses) {
  if (!How.Stream) {
    for (const BufferUse &Each : Uses)
      if (How.IsInGraph && Each.How != Use::Read)
        M.Regions.escape(M.Values.addressOf(*Each.Buffer, Side::Device));
    return;
  }
  Stream On = Made.stream(*How.Stream, M.Terms);
  startWork({.Spelling = How.Spelling,
             .IsKernel = true,
             .On = On,
             .Uses = std::move(Uses)});
  if (How.MayRecordEvent)
    Order.extend(On.orNull(), QueueSet::of(QueueSet::OtherEvents));
}

void Streams::noteOperand(const EffectCall &E) {
  // A pointer that may be the host's is used before the call returns.
  if (E.Is.has(Operand::OnDevice) && E[Operand::OnDevice].asInteger() != 1) {
    ReturnsResult |= !E.does(Primitive::Input) && !E.subject().isNull();
    return;
  }
  // Two blocks of one matrix interleave, so only the first byte is sure to be
  // used.
  if (E.subject().isPointer() && E[Operand::Bytes].asInteger().value_or(1) > 0)
    addUse(Operands,
           bufferUse({E.subject(), M.Terms.One,
                      E.does(Primitive::Input) ? Use::Read : Use::Write}));
}

void Streams::submit(const Stream &On, Name By) {
  startWork({.Spelling = By, .On = On, .Uses = std::exchange(Operands, {})});
  if (std::exchange(ReturnsResult, false))
    waitFor(On.orNull(), By);
}

void Streams::startTransfer(const EffectCall &E, const Stream &On) {
  // The values of cudaMemcpyKind.
  constexpr int64_t HostToDevice = 1, DeviceToHost = 2, DeviceToDevice = 3;
  auto [To, From] = endsOfCopy(M, E);
  const Term *Bytes = E[Operand::Bytes].term();
  if (E.does(Primitive::Free) && To.target())
    Bytes = M.Regions.extentOf(*To.Target).term();
  Work New{.Spelling = E.Callee.Spelling,
           .IsFree = E.does(Primitive::Free),
           .On = On};
  addUse(New.Uses, bufferUse({To, Bytes, Use::Write}));
  addUse(New.Uses, bufferUse({From, Bytes, Use::Read}));
  startWork(std::move(New));

  auto IsShared = [&](const Value &End) {
    return End.ifAlways([&](const Value &Option) {
      return Option.target() && isSharedWithHost(*Option.Target);
    });
  };
  auto IsManaged = [](const Value &End) {
    return End.ifAlways(
        [](const Value &V) { return memoryAt(V) == Memory::Managed; });
  };
  // Null stands for some of the device's memory, such as an array.
  bool LeavesDevice = From.isNull() || E.Is.SymbolEnd == Operand::From ||
                      From.ifAlways(isOnDeviceOnly);
  std::optional<int64_t> Direction = E[Operand::Direction].asInteger();
  bool ReturnsAtOnce = false;
  if (!E.Is.has(Operand::Stream))
    ReturnsAtOnce = LeavesDevice && To.ifAlways(isOnDeviceOnly);
  else if (!E.does(Primitive::Copy))
    ReturnsAtOnce = true;
  else if (IsShared(To))
    // A copy between two buffers of the host's is over when it returns.
    ReturnsAtOnce = LeavesDevice || IsManaged(From) ||
                    (IsManaged(To) && IsShared(From)) ||
                    Direction == DeviceToHost;
  else
    // So is one to pageable memory.
    ReturnsAtOnce = To.isNull() || E.Is.SymbolEnd == Operand::Subject ||
                    To.ifAlways(isOnDeviceOnly) || Direction == HostToDevice ||
                    Direction == DeviceToDevice;
  if (!ReturnsAtOnce)
    waitFor(On.orNull(), E.Callee.Spelling);
}

} // namespace culint
