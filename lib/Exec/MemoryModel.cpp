#include "Exec/MemoryModel.h"

#include "Exec/Placement.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <numeric>

namespace culint {

using Kind = Value::Kind;

static constexpr int64_t FarBytes = Span::Far / 8;

Region &MemoryModel::newRegion(Region::Kind K, Memory In) {
  return *Values.Terms.keep(
      Region{.K = K, .In = In, .Serial = ++LastSerial, .Born = Now.Path});
}

void MemoryModel::setInitialContents(Region &Of, const Contents &Initially) {
  Contents &Own = Owned.emplace_back(Initially);
  Own.Version = ++LastVersion;
  Of.Initial = &Own;
}

Region &MemoryModel::allocate(Memory In, const Contents &Initially) {
  Region &New = newRegion(Region::Kind::Data, In);
  // An index of its own, since a state that waits knows nothing of it.
  New.Index = ByIndex.size();
  ByIndex.push_back(&New);
  LastAllocated = New.Serial;
  setInitialContents(New, Initially);
  return New;
}

Region &MemoryModel::newSlot(Memory In, int64_t Bytes) {
  static const Contents Unset;
  if (FreeIndices.empty()) {
    FreeIndices.push_back(ByIndex.size());
    ByIndex.emplace_back();
  }
  Region &New = newRegion(Region::Kind::Data, In);
  New.Index = FreeIndices.back();
  New.Initial = &Unset;
  New.DeclaredBytes = Bytes;
  FreeIndices.pop_back();
  return *(ByIndex[*New.Index] = &New);
}

void MemoryModel::release(Region &Slot) {
  if (Now.Memory[*Slot.Index])
    Now.Memory.edit(*Slot.Index).reset();
  FreeIndices.push_back(*Slot.Index);
  Slot.Index.reset();
}

const Contents &MemoryModel::contentsOf(const Region &R,
                                        const PathState &State) {
  const Contents *Own = State.Memory[*R.Index].get();
  Own = Own ? Own : R.Initial;
  if (!Own->HasEscaped || Own->Epoch == State.Epoch)
    return *Own;
  const Contents *&Known = Clobbered[{&R, State.Epoch}];
  if (!Known || Known->Extent != Own->Extent || Known->Life != Own->Life) {
    // It may have escaped on another path than the one that put these there.
    Own->forEachValue([](const Value &V) {
      for (const Value &Option : V.options())
        if (Option.target())
          Option.Target->IsHandedOut = true;
    });
    Contents &New = Owned.emplace_back(
        Values.newBytes(R.Base ? causeOf(R.Base) : LastUnseen));
    New.Extent = Own->Extent;
    New.Life = Own->Life;
    New.HasSpareRoom = Own->HasSpareRoom;
    New.HasEscaped = true;
    New.Epoch = State.Epoch;
    New.Version = ++LastVersion;
    Known = &New;
    Values.Terms.Effort += 64;
  }
  return *Known;
}

Contents &MemoryModel::edit(const Region &R, PathState &State) {
  const Contents &Old = contentsOf(R, State);
  llvm::IntrusiveRefCntPtr<Contents> &Own = State.Memory.edit(*R.Index);
  if (Own.get() != &Old || Own->UseCount() != 1) {
    Own = llvm::makeIntrusiveRefCnt<Contents>(Old);
    Values.Terms.Effort += 16 + 2 * Old.cellCount();
  }
  Own->Version = ++LastVersion;
  return *Own;
}

Value MemoryModel::extentOf(const Region &R) {
  if (const Value *Allocated = R.Index ? contentsOf(R).Extent : nullptr)
    return *Allocated;
  if (R.DeclaredBytes == 0)
    return Value::opaque();
  return Value::number(Values.Terms.constant(R.DeclaredBytes),
                       {.From = R.DeclaredWith});
}

bool MemoryModel::isFollowed(const Value &Option) {
  return Option.target() && Option.Target->Index && !isStandIn(Option);
}

Place MemoryModel::placeOf(const Value &Option, int64_t Bits,
                           unsigned FirstBit) {
  const Term *Offset = Option.Number;
  if (Offset->isConstant() && magnitude(Offset->Number) < FarBytes)
    return {Span::exactly(8 * static_cast<int64_t>(Offset->Number) + FirstBit,
                          Bits)};
  // Only a pointer from elsewhere may point into the middle of its memory.
  Bounds Allowed{Option.Target->Base ? -FarBytes : 0, FarBytes};
  if (Option.ArrayEnd != 0)
    Allowed = {Option.ArrayBegin, Option.ArrayEnd - 1};
  else if (Option.Target->DeclaredBytes != 0)
    Allowed.Max = Option.Target->DeclaredBytes - 1;
  Bounds Known = Solver.boundsOf(Now.Path, Offset).meet(Allowed);
  Known = Known.isEmpty() ? Allowed : Known;
  int64_t Stride = Offset->is(Term::Kind::Sum) ? 0 : 1;
  for (size_t Index = 0; Stride != 1 && Index != Offset->Operands.size();
       ++Index)
    Stride = std::gcd(Stride, Offset->Factors[Index]);
  Stride = Stride > FarBytes ? 1 : Stride;
  Wide Anchor = Offset->is(Term::Kind::Sum) ? Offset->Number : 0;
  Wide First = Anchor + ceilDivide(Known.Min - Anchor, Stride) * Stride;
  Wide Last = First + std::max<Wide>(Known.Max - First, 0) / Stride * Stride;
  return {{8 * static_cast<int64_t>(First) + FirstBit,
           8 * static_cast<int64_t>(Last) + FirstBit, Bits,
           First == Last ? 0 : 8 * Stride},
          First == Last ? nullptr : Offset};
}

void MemoryModel::update(
    const Value &Address, int64_t Bits, unsigned FirstBit,
    function_ref<void(Contents &, const Place &, bool)> Change) {
  size_t Targets = llvm::count_if(Address.options(),
                                  [](const Value &V) { return !V.isNull(); });
  for (const Value &Option : Address.options()) {
    if (!isFollowed(Option)) {
      if (!Option.isNull() && !Option.isPointer())
        startEpoch(Now);
      continue;
    }
    Region &To = *Option.Target;
    Place At = placeOf(Option, Bits, FirstBit);
    bool IsShared = isInKernel() && !To.isThreadPrivate();
    Contents &Own = edit(To);
    Change(Own, At, Targets == 1 && !To.IsSummary && !IsShared);
    if (Own.HasEscaped) {
      startEpoch(Now);
      Own.Epoch = Now.Epoch;
    }
    if (IsShared)
      KernelWrites.emplace_back(&To, At.Bits);
  }
  escapeDropped();
}

bool MemoryModel::mayBeSeenByOthers(const Value &Address) {
  return llvm::any_of(Address.options(), [&](const Value &V) {
    return !V.isNull() && (!isFollowed(V) || contentsOf(*V.Target).HasEscaped);
  });
}

void MemoryModel::noteKernelRead(Region &From, const Span &Where) {
  if (!llvm::is_contained(KernelReads, std::pair(&From, Where)))
    KernelReads.emplace_back(&From, Where);
}

void MemoryModel::writeFromOtherThread(Region &To, const Span &Where) {
  ++To.DeviceWrites;
  // Nothing is ever known of the numbers in shared memory, or in escaped
  // memory.
  if (To.In == Memory::Shared || (To.Base && To.Initial->HasEscaped))
    return;
  if (contentsOf(To).isOpaque(Where))
    return;
  edit(To).write({Where}, Values.anyData(), /*IsCertain=*/false, Values);
  KernelWrites.emplace_back(&To, Where);
}

void MemoryModel::write(const Value &Address, int64_t Bits, const Value &V,
                        unsigned FirstBit) {
  if (V.isPointer() && mayBeSeenByOthers(Address))
    escape(V);
  if (isInKernel() && !V.isPointer() &&
      Address.ifAlways([](const Value &Option) {
        return isFollowed(Option) && !Option.Target->isThreadPrivate();
      })) {
    for (const Value &Option : Address.options())
      if (!Option.isNull())
        writeFromOtherThread(*Option.Target,
                             placeOf(Option, Bits, FirstBit).Bits);
    return;
  }
  update(Address, Bits, FirstBit,
         [&](Contents &Into, const Place &At, bool IsCertain) {
           Into.write(At, V, IsCertain, Values);
         });
}

/// The most that \p Bytes may be, in bits.
int64_t MemoryModel::bitsIn(const Term *Bytes) {
  Wide Max = Bytes ? Solver.boundsOf(Now.Path, Bytes).Max : FarBytes;
  return 8 * static_cast<int64_t>(Max < 0 || Max > FarBytes ? FarBytes : Max);
}

bool MemoryModel::isWhole(const Value &Option, const Term *Bytes) {
  const Term *Extent = extentOf(*Option.Target).term();
  return Option.isAtStart() && Bytes && Extent &&
         Values.Terms.withoutWraps(Bytes) == Values.Terms.withoutWraps(Extent);
}

void MemoryModel::fill(const Value &Address, const Term *Bytes,
                       const Value &With) {
  Contents All(With);
  paste(Address, Bytes, All);
}

Contents MemoryModel::extract(const Value &Address, const Term *Bytes) {
  std::optional<Contents> Result;
  for (const Value &Option : Address.options()) {
    if (Option.isNull())
      continue;
    bool IsKnown = isFollowed(Option);
    Place At = IsKnown ? placeOf(Option, bitsIn(Bytes)) : Place();
    Contents Part = IsKnown ? contentsOf(*Option.Target).extract(At, Values)
                            : Contents(Values.anything(causeOf(Option)));
    if (IsKnown && isInKernel() && Option.Target->In == Memory::Shared)
      Part.fillGaps(Values.anything({Reason::OtherThread}));
    else if (IsKnown && isInKernel() && !Option.Target->isThreadPrivate() &&
             !contentsOf(*Option.Target).isOpaque(At.Bits))
      noteKernelRead(*Option.Target, At.Bits);
    // Another thread may have written what is unset for this one.
    if (IsKnown && isInKernel() && !Option.Target->isThreadPrivate())
      Part.fillUnset(Values.anyData());
    if (!Result)
      Result.emplace(Part);
    else
      Result->combine(
          Part,
          [&](const Span &, const Value &A, const Value &B, bool) {
            return Values.merge(A, B, Reason::Branch);
          },
          Values);
  }
  return Result.value_or(Contents(Value::opaque()));
}

void MemoryModel::paste(const Value &Address, const Term *Bytes,
                        const Contents &From) {
  bool HasPointers = false;
  From.forEachValue([&](const Value &V) { HasPointers |= V.isPointer(); });
  if (HasPointers && mayBeSeenByOthers(Address))
    From.forEachValue([&](const Value &V) { escape(V); });
  int64_t Bits = bitsIn(Bytes);
  if (isInKernel() && !HasPointers && Address.target() &&
      !Address.Target->isThreadPrivate())
    return write(Address, Bits, Values.anyData());
  bool IsAll = isFollowed(Address) && isWhole(Address, Bytes);
  bool IsExact = Bytes && Bytes->isConstant() && Bits < Span::Far;
  update(Address, Bits, 0,
         [&](Contents &Into, const Place &At, bool IsCertain) {
           if (IsAll && IsCertain)
             Into.assign(From);
           else
             Into.paste(At, From, IsCertain && IsExact, Values);
         });
}

void MemoryModel::escape(const Value &V) {
  if (!V.isPointer())
    return;
  for (const Value &Option : V.options())
    if (Option.target())
      Values.Dropped.push_back(Option.Target);
  escapeDropped();
}

void MemoryModel::escapeDropped() {
  while (!Values.Dropped.empty()) {
    Region &R = *Values.Dropped.pop_back_val();
    if (!R.Index || contentsOf(R).HasEscaped || R.isReadOnly())
      continue;
    R.IsHandedOut = true;
    Contents &Own = edit(R);
    Own.HasEscaped = true;
    Own.Epoch = Now.Epoch;
    Own.forEachValue([&](const Value &V) {
      for (const Value &Option : V.options())
        if (Option.target())
          Values.Dropped.push_back(Option.Target);
    });
  }
}

void MemoryModel::havoc(const Value &Address, const Havoc &How) {
  struct Part {
    Region *Of;
    Span Bits;
    bool IsChanged;
  };
  SmallVector<Part, 8> Pending;
  llvm::SmallPtrSet<Region *, 8> Seen;
  for (const Value &Option : Address.options()) {
    if (!Option.isPointer() && !Option.isNull() && !How.KeepsTarget)
      startEpoch(Now);
    if (!Option.target() || !Option.Target->Index)
      continue;
    Span Bits = Contents::Everywhere;
    if (How.Bytes != 0)
      Bits = placeOf(Option, 8 * How.Bytes).Bits;
    else if (Option.ArrayEnd != 0)
      Bits = Span::exactly(8 * int64_t{Option.ArrayBegin},
                           8 * int64_t{Option.ArrayEnd - Option.ArrayBegin});
    Pending.push_back({Option.Target, Bits, !How.KeepsTarget});
  }
  for (size_t Next = 0; Next != Pending.size(); ++Next) {
    auto [R, Bits, IsChanged] = Pending[Next];
    Values.Terms.Effort += 16;
    if (R->K == Region::Kind::Handle && isInKernel())
      continue;
    R->IsHandedOut = true;
    R->MayBeRegistered |= How.MayRegister;
    IsChanged &= !R->isReadOnly();
    auto Reach = [&](Region *Inner) {
      // Code that may only look at a caller's object leaves that caller's
      // others too.
      bool IsKept = How.KeepsTarget && Inner->Base && !Inner->IsOfTensor &&
                    Inner->Base->has(FreeVariable::Kind::Input) &&
                    !isInKernel();
      if (Inner->Index && Seen.insert(Inner).second)
        Pending.push_back({Inner, Contents::Everywhere, !IsKept});
    };
    contentsOf(*R).forEachValue(
        [&, IsChanged = IsChanged](const Value &V) {
          for (const Value &Option : V.options()) {
            for (Region *Child = Option.is(Kind::Opaque) && Option.From
                                     ? Option.From->FirstChild
                                     : nullptr;
                 Child; Child = Child->NextChild)
              Reach(Child);
            if (!Option.target())
              continue;
            Reach(Option.Target);
            // The pointer may well survive, and is then written through unseen.
            if (IsChanged)
              Values.Dropped.push_back(Option.Target);
          }
        },
        Bits);
    if (!IsChanged)
      continue;
    if (contentsOf(*R).HasEscaped)
      startEpoch(Now);
    if (isInKernel() && !R->isThreadPrivate())
      writeFromOtherThread(*R, Bits);
    else if (Bits == Contents::Everywhere && !R->IsSummary)
      edit(*R).reset(Values.newBytes(How.Why));
    else
      edit(*R).write({Bits}, Values.newBytes(How.Why),
                     !R->IsSummary && !Address.is(Kind::PointsToSet), Values);
  }
  escapeDropped();
}

} // namespace culint
