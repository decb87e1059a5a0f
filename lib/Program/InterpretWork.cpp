// Which buffers launches, copies and the host use, and where those uses clash.

#include "Program/Interpreter.h"
#include "Program/Placement.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Value::Kind;

static constexpr size_t MostUses = 64;

static void addUse(std::vector<BufferUse> &Uses,
                   const std::optional<BufferUse> &New) {
  if (New && Uses.size() < MostUses &&
      llvm::none_of(Uses,
                    [&](const BufferUse &Old) { return Old.isSameAs(*New); }))
    Uses.push_back(*New);
}

bool Interpreter::isSharedWithHost(const Object &Buffer) const {
  return Buffer.In == Memory::Pinned || Buffer.In == Memory::Managed ||
         Now.Order.isRegistered(Buffer);
}

const Work &Interpreter::keepWork(Work New, ArrayRef<BufferUse> Uses) {
  SmallVector<CallPlace, 8> Calls;
  for (const Frame *F = Top; F; F = F->Caller)
    if (const Symbol &S = *F->Function.S;
        !S.IsLibrary && !S.IsImplicit && F->At->Where)
      Calls.insert(Calls.begin(), {F->At->Where, S.Spelling});
  if (Calls.empty())
    Calls.emplace_back();
  New.Calls = Pool.keepAll<CallPlace>(Calls);
  New.Uses = Pool.keepAll(Uses);
  return *Pool.keep(New);
}

std::optional<BufferUse>
Interpreter::shownHere(std::optional<BufferUse> Own) const {
  if (Own && Now.IsOffSample && !Own->Bytes.isExact())
    Own->Start.reset();
  return Own;
}

void Interpreter::noteHostRead(const std::optional<BufferUse> &Read, Name By) {
  if (!Read || !isSharedWithHost(*Read->Buffer))
    return;
  // The latest write is the one to wait for.
  for (const StreamOrder::Pending &Each : llvm::reverse(Now.Order.pending()))
    for (const BufferUse &Own : Each.What->Uses)
      if (Own.How != Use::Read && Own.meets(*Read) && Each.isShown(Own)) {
        const Work &Reader = keepWork({.Spelling = By}, *Read);
        for (FlowObserver *Observer : Observers)
          Observer->onEarlyRead(*this, {Each.What, &Own, &Reader,
                                        Reader.Uses.data(), Each.WrongWait});
        return;
      }
}

void Interpreter::noteUse(const Value &Address, int64_t Size, Use How,
                          Name By) {
  // Nearly all uses end here.
  if (!Address.isPointer() || memoryAt(Address) == Memory::DeviceStack ||
      memoryAt(Address) == Memory::Shared)
    return;
  if (side() == Side::Host) {
    if (How == Use::Read && !Now.Order.pending().empty())
      noteHostRead(shownHere(BufferUse::at(Address, Size, How)), By);
  } else if (KernelUses) {
    if (std::optional<BufferUse> New =
            shownHere(BufferUse::at(Address, Size, How))) {
      New->Where = here();
      addUse(*KernelUses, New);
    }
  }
}

/// The pointer itself, or that in an iterator or a cudaPitchedPtr.
Value Interpreter::pointerIn(const Call &C, size_t Index) {
  return Index < C.Arguments.size() && C.Arguments[Index].ObjectSize != 0
             ? read(C[Index], PointerSize)
             : C[Index];
}

void Interpreter::noteRangeReads(const StreamFunction &F, const Symbol &Callee,
                                 const Call &C) {
  if (C[F.Third].isNull() || (!KernelUses && Now.Order.pending().empty()))
    return;
  int64_t Size = std::clamp<int64_t>(C[F.Third].asInteger().value_or(1), 1,
                                     Span::Unbounded);
  for (size_t Index : {F.First, F.Second})
    noteUse(pointerIn(C, Index), Size, Use::Read, Callee.Spelling);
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

static std::optional<Conflict> findConflict(const StreamOrder::Pending &Old,
                                            const Work &New) {
  if ((Old.Followers & New.On.Queues) != 0 ||
      (Old.DoubtfulUntil == &StreamOrder::Never && New.On.MayBeNull) ||
      talk(*Old.What, New))
    return std::nullopt;
  for (const BufferUse &Earlier : Old.What->Uses)
    for (const BufferUse &Later : New.Uses)
      if ((Earlier.How != Use::Read || Later.How != Use::Read) &&
          Earlier.meets(Later) && Old.isShown(Earlier))
        return Conflict{Old.What, &Earlier, &New, &Later, Old.WrongWait};
  return std::nullopt;
}

void Interpreter::startWork(Work What, ArrayRef<BufferUse> Uses) {
  const Stream &On = What.On;
  if ((On.Queues & Now.Order.capturing()) != 0) {
    for (const BufferUse &Each : Uses) {
      addUse(Made.Captured.Uses, Each);
      // It is written at each launch of the graph, and not now.
      Each.Buffer->IsLost |= Each.How != Use::Read;
    }
    return;
  }
  enqueue(On);
  bool WritesForHost = llvm::any_of(Uses, [&](const BufferUse &Each) {
    return Each.How != Use::Read && isSharedWithHost(*Each.Buffer);
  });
  if (Uses.empty() || (On.K == Stream::Kind::Unknown && !WritesForHost))
    return;

  const Work &New = keepWork(What, Uses);
  auto [Site, IsFirst] =
      WorkSites.try_emplace({Top->Context, Top->At}, WorkSites.size());
  for (const StreamOrder::Pending &Old : llvm::reverse(Now.Order.pending()))
    if (Old.Site != Site->second)
      if (std::optional<Conflict> Found = findConflict(Old, New))
        for (FlowObserver *Observer : Observers)
          Observer->onUnorderedWork(*this, *Found);
  Now.Order.start(
      {.What = &New,
       .Site = Site->second,
       .Serial = ++WorkCount,
       .Followers = On.Queues,
       .MayMatter = WritesForHost || Made.nonBlocking() != 0 ||
                    On.K == Stream::Kind::PerThread ||
                    !streamHandle(Value::integer(0), {}).isNull(),
       // A later branch may go by whether there is a stream.
       .DoubtfulUntil = On.MayBeNull ? &StreamOrder::Never : nullptr},
      !IsFirst);
}

static Value productOf(ArrayRef<Value> Sizes) {
  int64_t Product = 1;
  for (const Value &Each : Sizes)
    if (!Each.is(Kind::Integer) ||
        llvm::MulOverflow(Product, Each.Number, Product))
      return {};
  return Value::integer(Product);
}

/// The numbers among the first members of a structure.
static void addNumbers(SmallVector<Value> &Numbers, const Contents &Members,
                       int64_t Bytes, ValuePool &Pool) {
  constexpr int64_t MostBytes = 64, Word = sizeof(int);
  for (int64_t Offset = 0; Offset < std::min(Bytes, MostBytes); Offset += Word)
    for (int64_t Size : {Word, 2 * Word})
      if (Value V = Members.read({Offset, Size}, Pool);
          !V.isPointer() && V.Number != 0)
        Numbers.push_back(V);
}

void Interpreter::startKernel(const Launch &How, const Call &C) {
  if (side() == Side::Device || !How.Stream)
    return runKernel(How, C);
  std::vector<BufferUse> Uses;
  {
    llvm::SaveAndRestore Gathering(KernelUses, &Uses);
    llvm::SaveAndRestore OfHost(Now.IsOffSample);
    runKernel(How, C);
  }
  SmallVector<Value> Counts;
  for (const Passed &Given : C.Arguments)
    if (Given.ObjectSize != 0)
      addNumbers(Counts, extract(Given.V, Given.ObjectSize), Given.ObjectSize,
                 Pool);
    else if (!Given.V.isPointer())
      Counts.push_back(Given.V);
  // With no number to bound it, a kernel goes by the size of its launch.
  if (Value Blocks = productOf(How.Grid); Counts.empty())
    Counts = {Blocks, productOf({Blocks, productOf(How.Block)})};
  for (BufferUse &Each : Uses)
    for (const Value &Count : Counts)
      Each.coverIfCounts(Count);
  Stream On = Made.stream(*How.Stream);
  startWork({.Spelling = How.Spelling, .IsKernel = true, .On = On}, Uses);
  if (How.MayRecordEvent)
    Now.Order.extend(On.orNull(), OtherEvents);
}

namespace {

/// The values of cudaMemcpyKind and CUmemorytype that matter here.
enum : uint8_t { HostToDevice = 1, DeviceToHost = 2, DeviceToDevice = 3 };
enum : uint8_t { HostType = 1, DeviceType = 2, ArrayType = 3, UnifiedType = 4 };

} // namespace

/// Where a copy starts, or anywhere in the buffer if that is not known. Null
/// stands for some of the device's memory, such as an array.
Value Interpreter::endOfCopy(const Value &Parameters, unsigned Axes,
                             CopyParameters::End End) {
  auto Member = [&](int64_t Offset, int64_t Size = PointerSize) {
    return read(Pool.offset(Parameters, Offset), Size);
  };
  Value Pointer = Member(End.Pointer);
  if (End.HasType) {
    Value Type = Member(End.Pointer - PointerSize, sizeof(int));
    if (Type.asInteger() == DeviceType || Type.asInteger() == UnifiedType)
      Pointer = Member(End.Pointer + PointerSize);
    else if (Type.asInteger() != HostType)
      Pointer = {};
    if (!Pointer.isPointer() &&
        (Type.asInteger() == DeviceType || Type.asInteger() == ArrayType))
      return Value::integer(0);
  }
  for (unsigned Axis = 0; Axis != Axes; ++Axis)
    if (Pointer.isPointer() &&
        !Member(End.Position + Axis * PointerSize).isNull())
      return Pool.advance(Pointer, Value(), 1);
  return Pointer;
}

void Interpreter::startTransfer(const StreamFunction &F, const Symbol &Callee,
                                const Stream &On, const Call &C) {
  Value To = pointerIn(C, F.First), From = C[F.Second], Bytes = C[F.Third];
  int64_t Direction = 0;
  bool IsFromArray = F.Second == NoArgument, IsToArray = F.First == NoArgument;
  if (F.Parameters) {
    To = endOfCopy(C[0], F.Parameters->Axes, F.Parameters->To);
    From = endOfCopy(C[0], F.Parameters->Axes, F.Parameters->From);
    IsFromArray = From.isNull();
    IsToArray = To.isNull();
    if (uint8_t Offset = F.Parameters->Kind)
      Direction =
          read(Pool.offset(C[0], Offset), sizeof(int)).asInteger().value_or(0);
  } else if (const KnownFunction *Known = findKnownFunction(Callee.LibraryName);
             Known && F.Does == StreamRole::Copies) {
    std::tie(To, From) = endsOfCopy(*Known, C);
    Bytes = C[Known->Third];
    Direction = Known->Kind != 0 ? C[Known->Kind].asInteger().value_or(0)
                                 : Known->NamedKind;
    IsFromArray = Known->Does == Effect::CopiesFromSymbol;
    IsToArray = Known->Does == Effect::CopiesToSymbol;
  }
  if (F.Does == StreamRole::Frees && To.is(Kind::Address))
    Bytes = To.Target->Bytes;
  std::vector<BufferUse> Uses;
  addUse(Uses, shownHere(BufferUse::ofRange(To, Bytes, Use::Write)));
  addUse(Uses, shownHere(BufferUse::ofRange(From, Bytes, Use::Read)));
  startWork({.Spelling = Callee.Spelling, .On = On}, Uses);

  auto IsShared = [&](const Value &End) {
    return End.ifAlways([&](const Value &Option) {
      return Option.is(Kind::Address) && isSharedWithHost(*Option.Target);
    });
  };
  auto IsManaged = [](const Value &End) {
    return End.ifAlways(
        [](const Value &V) { return memoryAt(V) == Memory::Managed; });
  };
  bool LeavesDevice = IsFromArray || From.ifAlways(isOnDeviceOnly);
  bool ReturnsAtOnce = false;
  if (F.Stream == NoArgument)
    ReturnsAtOnce = LeavesDevice && To.ifAlways(isOnDeviceOnly);
  else if (F.Does == StreamRole::Fills || F.Does == StreamRole::Frees)
    ReturnsAtOnce = true;
  else if (IsShared(To))
    // A copy between two buffers of the host's is over when it returns.
    ReturnsAtOnce = LeavesDevice || IsManaged(From) ||
                    (IsManaged(To) && IsShared(From)) ||
                    Direction == DeviceToHost;
  else
    // So is one to pageable memory.
    ReturnsAtOnce = IsToArray || To.ifAlways(isOnDeviceOnly) ||
                    Direction == HostToDevice || Direction == DeviceToDevice;
  if (!ReturnsAtOnce)
    waitFor(On.orNull(), Callee.Spelling);
}

} // namespace culint
