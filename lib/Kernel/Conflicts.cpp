#include "Kernel/Conflicts.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace culint {

using Kind = ThreadEvent::Kind;

const void *ConflictPolicy::memoryOf(const ThreadEvent &Access) {
  static const char DynamicShared = 0;
  return Access.isShared() && Access.Buffer->Variable &&
                 !Access.Buffer->Variable.S->IsDefined
             ? static_cast<const void *>(&DynamicShared)
             : Access.Buffer;
}

ConflictPolicy::ConflictPolicy(const KernelSummary &Kernel) {
  DenseMap<std::pair<const void *, const Term *>, const ThreadEvent *>
      LastReads;
  DenseSet<const void *> Updated;
  DenseSet<uint64_t> SitesSeen;
  DenseMap<const void *, SmallVector<uint64_t, 2>> ReadSites;
  for (const ThreadEvent &Each : Kernel.Events) {
    if (Each.isBlockBarrier() && !Each.Buffer)
      LastReads.clear();
    if (!Each.isAccess() || !Each.Buffer)
      continue;
    const void *Memory = memoryOf(Each);
    bool IsNew = SitesSeen.insert(Each.At->Key).second;
    if (Each.is(Kind::Read)) {
      LastReads[{Memory, Each.Offset}] = &Each;
      if (IsNew)
        ReadSites[Memory].push_back(Each.At->Key);
      if (Updated.contains(Memory))
        Contended.insert(Memory);
    } else if (Each.is(Kind::Atomic)) {
      Updated.insert(Memory);
      if (Each.Scope == ThreadScope::Block)
        Contended.insert(Memory);
      for (uint64_t Site : IsNew ? std::exchange(ReadSites[Memory], {})
                                 : SmallVector<uint64_t, 2>())
        Looks.insert({Site, Memory});
    } else {
      Contended.insert(Memory);
      const ThreadEvent *Read = LastReads.lookup({Memory, Each.Offset});
      // What does not come of memory is no update of it, unless a test is.
      bool IsFresh = Each.Stored && !Each.Stored->hasOpaque();
      if (Read && commonPrefix(Read->Path, Each.Path) == Read->Path && !IsFresh)
        Updates[&Each] = Read->At->Key;
    }
  }
}

bool ConflictPolicy::areOneUpdate(const ThreadEvent &A,
                                  const ThreadEvent &B) const {
  auto Completes = [&](const ThreadEvent &Write, const ThreadEvent &Other) {
    auto Read = Updates.find(&Write);
    return Read != Updates.end() &&
           (Write.Offset == Other.Offset || Read->second == Other.At->Key);
  };
  return Completes(A, B) || Completes(B, A);
}

bool ConflictPolicy::mayConflict(const ThreadEvent &A,
                                 const ThreadEvent &B) const {
  if (A.is(Kind::Write) || B.is(Kind::Write))
    // `volatile` in global memory is how blocks signal to each other.
    return A.isShared() || (!A.IsVolatile && !B.IsVolatile);
  const ThreadEvent &Read = A.is(Kind::Read) ? A : B;
  return A.K != B.K && !Read.IsVolatile &&
         !Looks.contains({Read.At->Key, memoryOf(Read)});
}

static LaneValue storedBy(const BlockAccess &Write) {
  const Term *Stored = Write.event().Stored;
  return Stored ? Write.Block->valueOf(Stored, Write.At.In) : LaneValue();
}

static const Term *sourceOf(const Term &Stored) {
  return Stored.is(Term::Kind::Variable) ? Stored.Variable->Source : nullptr;
}

static bool storeDifferently(const ThreadAccess &A, const ThreadAccess &B) {
  LaneValue X = storedBy(A), Y = storedBy(B);
  if (X.K == LaneValue::Kind::Unknown || Y.K == LaneValue::Kind::Unknown)
    return false;
  // Two places in the code may well come by the same data, unless they compute
  // its address alike.
  const Term *First = A.event().Stored, *Second = B.event().Stored;
  if (First != Second && First->hasOpaque() && Second->hasOpaque()) {
    const Term *Source = sourceOf(*First);
    if (!Source || Source != sourceOf(*Second))
      return false;
    X = A.Block->valueOf(Source, A.At.In);
    Y = B.Block->valueOf(Source, B.At.In);
    if (!X.isComparable() || !Y.isComparable())
      return false;
  }
  return X.Is.in(A.Thread) != Y.Is.in(B.Thread);
}

/// Whether all threads of a block store what they have read at one other place,
/// as when they shorten a path in a tree.
static bool copiesAlike(const ThreadEvent &Write) {
  const Term *Source = Write.Stored ? sourceOf(*Write.Stored) : nullptr;
  return Source && Write.Stored->Variable->IsFunctionOfSource &&
         Source != Write.Offset && !Write.Stored->varies(ByThread | Unclear);
}

/// Whether another thread writes where \p Write's does.
static bool isCrowded(const ThreadAccess &Write) {
  if (!Write.event().is(Kind::Write))
    return false;
  if (Write.Block->IsAcrossBlocks && !Write.event().Offset->varies(ByBlock) &&
      llvm::none_of(Write.Block->Kernel.guardsOf(Write.event().Path),
                    [](const Assumption *Each) {
                      return !Each->Introduces &&
                             Each->Holds->varies(ByBlock) &&
                             !Each->Holds->varies(ByThread);
                    }))
    return true;
  Lanes Address = Write.address().Is;
  const LaneMask &Present = Write.threads();
  for (ThreadId Other = 0; Other != Write.Block->Tables.Count; ++Other)
    if (Other != Write.Thread && Present[Other] &&
        Address.in(Other) == Address.in(Write.Thread))
      return true;
  return false;
}

/// As `x[min(n - 1, i)]` in the threads past the end, which only keep their
/// loads in bounds and drop the value.
static bool isClamped(const ThreadAccess &Read) {
  auto HasMinimum = [](auto &Self, const Term *T) -> bool {
    return T->varies(ByThread) &&
           (T->is(BinaryOperator::Minimum) ||
            llvm::any_of(T->Operands,
                         [&](const Term *Each) { return Self(Self, Each); }));
  };
  Lanes Address = Read.address().Is;
  ThreadId Next = Read.Thread ^ 1;
  return HasMinimum(HasMinimum, Read.event().Offset) &&
         Next < Read.Block->Tables.Count &&
         Address.in(Next) == Address.in(Read.Thread);
}

/// False for what only a block of the wrong size brings about.
static bool survivesTrial(const ConflictPolicy &Policy, const ThreadAccess &A,
                          const ThreadAccess &B) {
  // Arrays that were laid out for a smaller block run into each other.
  if (A.address().Is.Table && A.address().Is.Table == B.address().Is.Table &&
      A.threads() == B.threads() && A.Thread % WarpSize == B.Thread % WarpSize)
    return false;
  // A loop that steps by the width of a smaller block does some work twice.
  if (A.address().Is.Table && A.address().Is.Table == B.address().Is.Table &&
      A.address().Is.Base != B.address().Is.Base &&
      A.event().At->Key == B.event().At->Key)
    return false;
  auto IsDoubtful = [&](const ThreadAccess &Each) {
    bool IsSum = Policy.isUpdate(Each.event()) && !Each.address().Is.Table &&
                 Each.threads() == Each.Block->Tables.All;
    return !IsSum && isCrowded(Each);
  };
  return !IsDoubtful(A) && !IsDoubtful(B);
}

/// A block that is too large runs into the next, if their distance is a
/// constant.
static bool meetInAnyBlock(const ThreadAccess &A, const ThreadAccess &B) {
  const Term *Width = A.Block->Kernel.Run->Coordinates[6];
  auto GoesByWidth = [&](const ThreadAccess &Each) {
    return findVariable(Width, [&](const Term &V) {
      return mentions(Each.event().Offset, &V);
    });
  };
  return std::max(A.Thread, B.Thread) < WarpSize || GoesByWidth(A) ||
         GoesByWidth(B);
}

bool ConflictPolicy::isHarmful(const ThreadAccess &Earlier,
                               const ThreadAccess &Later) const {
  const ThreadEvent &A = Earlier.event(), &B = Later.event();
  bool AreOfOneBlock = Earlier.Block == Later.Block;
  if (A.IsVolatile || B.IsVolatile) {
    // That is how a warp worked in step before __syncwarp, and how a flag is
    // polled.
    const ThreadAccess &Read = A.is(Kind::Read) ? Earlier : Later;
    if (Earlier.Thread / WarpSize == Later.Thread / WarpSize ||
        (Read.event().is(Kind::Read) && Read.event().IsVolatile &&
         !Read.address().Is.Table))
      return false;
  }
  if (A.is(Kind::Write) && B.is(Kind::Write) &&
      !storeDifferently(Earlier, Later))
    return false;
  if (A.is(Kind::Read) != B.is(Kind::Read)) {
    const ThreadAccess &Read = A.is(Kind::Read) ? Earlier : Later,
                       &Write = A.is(Kind::Read) ? Later : Earlier;
    bool IsPlain = Write.event().is(Kind::Write) && !isUpdate(Write.event());
    if (isClamped(Read))
      return false;
    // The reader has written there itself.
    if (IsPlain && &Write == &Earlier && AreOfOneBlock &&
        Write.threads()[Read.Thread] &&
        Write.address().Is.in(Read.Thread) ==
            Write.address().Is.in(Write.Thread))
      return false;
    if (AreOfOneBlock && isUpdate(Write.event()) && copiesAlike(Write.event()))
      return false;
    // If many write different values there, that is the race to report.
    if (IsPlain && !A.isShared() && isCrowded(Write))
      return false;
  }
  if (!Later.Block->Under.TriesBlock)
    return true;
  return AreOfOneBlock ? survivesTrial(*this, Earlier, Later)
                       : meetInAnyBlock(Earlier, Later);
}

/// As `if (x < counts[row]) out[64 * row + x] += 1`, where the data may well
/// keep each thread within its row.
static bool leavesRowByData(const ThreadAccess &A, const ThreadAccess &B,
                            ArrayRef<Guard> Guards) {
  const Term *Column = A.Block->Kernel.Run->Coordinates[0];
  unsigned Width = A.Block->Tables.Shape[0];
  return A.event().Offset == B.event().Offset &&
         A.Thread % Width != B.Thread % Width &&
         (A.Block != B.Block || A.Thread / Width != B.Thread / Width) &&
         mentions(A.event().Offset, Column) &&
         llvm::any_of(Guards, [&](const Guard &Each) {
           return Each.Holds->has(FreeVariable::Kind::Data) &&
                  mentions(Each.Holds, Column);
         });
}

bool ConflictPolicy::mayBothHappen(const ThreadAccess &Earlier,
                                   ArrayRef<Guard> OfEarlier,
                                   const ThreadAccess &Later,
                                   ArrayRef<Guard> OfLater) const {
  GuardKind First = worstOf(OfEarlier), Second = worstOf(OfLater),
            Worst = std::max(First, Second);
  if (leavesRowByData(Earlier, Later, OfEarlier) ||
      leavesRowByData(Earlier, Later, OfLater))
    return false;
  if (areOneUpdate(Earlier.event(), Later.event()))
    return Worst < GuardKind::Pick;
  // As in `if (d < old) old = d`, which need never happen to what others read.
  if ((First == GuardKind::Data && isUpdate(Earlier.event()) &&
       !Earlier.event().isShared()) ||
      (Second == GuardKind::Data && isUpdate(Later.event()) &&
       !Later.event().isShared()))
    return false;
  // With a test of data on both sides, that may be what keeps neighbours apart.
  // On one side, it may be what picks one of several writers.
  if (Worst > GuardKind::Data || std::min(First, Second) == GuardKind::Data ||
      (Worst == GuardKind::Data && isCrowded(First == Worst ? Earlier : Later)))
    return false;
  // Two tests of what is not known may rule each other out.
  auto HasOwn = [](ArrayRef<Guard> Mine, ArrayRef<Guard> Theirs) {
    return llvm::any_of(Mine, [&](const Guard &Each) {
      return Each.From->MayGuard && Each.From->K == Assumption::Kind::Branch &&
             Each.Holds->hasOpaque() && Each.K == GuardKind::Uniform &&
             llvm::none_of(Theirs, [&](const Guard &Other) {
               return Other.Holds == Each.Holds;
             });
    });
  };
  return !HasOwn(OfEarlier, OfLater) || !HasOwn(OfLater, OfEarlier);
}

/// The first instruction of the expression that ends in \p Last.
static Register startOf(const Body &Code, Register Last) {
  Register First = Last;
  SmallVector<Register> Pending = {Last};
  llvm::SmallDenseSet<Register, 16> Seen;
  while (!Pending.empty()) {
    const Instruction &I = Code.Instructions[Pending.back()];
    First = std::min(First, Pending.pop_back_val());
    SmallVector<Register, 6> Operands = {I.A, I.B};
    for (const Argument &Each :
         I.hasArguments() ? Code.argumentsOf(I) : ArrayRef<Argument>())
      Operands.push_back(Each.Value);
    // A variable, or what a reference is bound to, is of an earlier statement.
    for (Register Each : Operands)
      if (Each != NoRegister && Code.Instructions[Each].Op != Opcode::Slot &&
          Code.Instructions[Each].Op != Opcode::Parameter &&
          Seen.insert(Each).second)
        Pending.push_back(Each);
  }
  return First;
}

bool areOneStatement(const ThreadEvent &Read, const ThreadEvent &Write) {
  if (!Read.is(Kind::Read) || !Read.isShared() || &Read > &Write ||
      Read.Path != Write.Path)
    return false;
  for (const Site *Mine = Write.At; Mine; Mine = Mine->Caller)
    for (const Site *Theirs = Read.At; Theirs; Theirs = Theirs->Caller)
      if (Mine->Caller == Theirs->Caller && Mine->In == Theirs->In)
        return Theirs->At <= Mine->At &&
               Theirs->At >= startOf(*Mine->In.S->Code, Mine->At);
  return false;
}

} // namespace culint
