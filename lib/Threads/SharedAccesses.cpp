#include "Threads/SharedAccesses.h"

namespace culint {

using Does = MemoryAccess::Kind;

/// Of the reads or writes that an access is compared with, and of the pairs of
/// threads that a proof is tried for.
static constexpr size_t MostAccesses = 64, MostTries = 48;

std::optional<SharedAccess>
SharedAccesses::describe(ThreadPoint &At, const MemoryAccess &Made) const {
  if (!Made.Address.is(Form::Kind::Affine) || Made.Size == 0 ||
      At.object(Made.Address.Base).In != Memory::Shared)
    return std::nullopt;
  return SharedAccess{Made, At.here(), At.present(), WarpEpoch};
}

void SharedAccesses::add(const SharedAccess &New) {
  std::vector<SharedAccess> &Alike = New.writes() ? Writes : Reads;
  // The first are kept, as are the latest.
  if (Alike.size() == MostAccesses)
    Alike.erase(Alike.begin() + MostAccesses / 4,
                Alike.end() - MostAccesses / 4);
  Alike.push_back(New);
}

void SharedAccesses::exclude(ThreadPoint &At, const Presence *Threads) {
  Presences &Sets = At.presences();
  for (SharedAccess &Each : llvm::concat<SharedAccess>(Reads, Writes))
    Each.Threads = Sets.without(Each.Threads, Sets.whenAnyIn(Threads));
}

void SharedAccesses::orderWarps(ThreadPoint &At) {
  ++WarpEpoch;
  InStep = At.present()->Threads;
}

/// Calls \p Visit for two different threads at a time that come to the same
/// bytes, by rising address, until it returns true.
static void forEachOverlap(const ThreadTerms &Terms, const SharedAccess &A,
                           const SharedAccess &B,
                           function_ref<bool(ThreadId, ThreadId)> Visit) {
  auto InOrder = [&](const SharedAccess &Each) {
    const ThreadTerm *Term = Each.Address.Known.Term;
    SmallVector<std::pair<int64_t, ThreadId>, 256> Threads;
    for (ThreadId Rank = 0; Rank != Terms.Count; ++Rank)
      if (ThreadId Thread = Term ? Term->order()[Rank] : Rank;
          (*Each.Threads->Threads)[Thread])
        Threads.emplace_back(Each.Address.Known.in(Thread), Thread);
    return Threads;
  };
  auto Others = InOrder(B);
  ArrayRef Rest(Others);
  for (auto [Begin, First] : InOrder(A)) {
    while (!Rest.empty() && Rest.front().first + B.Size <= Begin)
      Rest = Rest.drop_front();
    for (auto [Offset, Second] : Rest) {
      if (Offset >= Begin + A.Size)
        break;
      if (First != Second && Visit(First, Second))
        return;
    }
  }
}

/// Whether another thread writes just what \p Thread does.
static bool isShared(const ThreadTerms &Terms, const SharedAccess &Write,
                     ThreadId Thread) {
  const Exact &Offset = Write.Address.Known;
  for (ThreadId Other = 0; Other != Terms.Count; ++Other)
    if (Other != Thread && (*Write.Threads->Threads)[Other] &&
        Offset.in(Other) == Offset.in(Thread))
      return true;
  return false;
}

/// Threads that store the same value in the same place do no harm.
static bool storeDifferently(const Race &C) {
  using enum Form::Kind;
  const Form &A = C.Earlier.Stored, &B = C.Later.Stored;
  if (A.is(Affine) && B.is(Affine))
    return A.Uniform != B.Uniform ? A.Known.Term || B.Known.Term
                                  : A.Known.in(C.First) != B.Known.in(C.Second);
  if (A.is(Data) && B.is(Data))
    return C.IsOneAccess && A.Known.Term &&
           A.Known.Term->Values[C.First] != A.Known.Term->Values[C.Second];
  const Form &Other = A.is(Data) ? B : A;
  return (A.is(Data) || B.is(Data)) && (Other.is(Literal) || Other.isExact());
}

/// False for the idioms that race by design, and for what only a trial's shape
/// brings about.
static bool isHarmful(ThreadPoint &At, const Race &C) {
  const SharedAccess &A = C.Earlier, &B = C.Later;
  // `volatile` is how a warp worked in step before __syncwarp.
  if ((A.IsVolatile || B.IsVolatile) &&
      C.First / WarpSize == C.Second / WarpSize)
    return false;
  if (A.K == Does::Write && B.K == Does::Write && !storeDifferently(C))
    return false;
  // The later thread has written there itself.
  if (A.K == Does::Write && !C.IsOneAccess && (*A.Threads->Threads)[C.Second] &&
      A.Address.Known.in(C.Second) == A.Address.Known.in(C.First))
    return false;
  if (!At.isTrial())
    return true;
  // Arrays that were laid out for a smaller block run into each other.
  if (A.Address.Known.Term && A.Address.Known.Term == B.Address.Known.Term &&
      A.Threads->Threads == B.Threads->Threads &&
      C.First % WarpSize == C.Second % WarpSize)
    return false;
  auto IsCrowded = [&](const SharedAccess &Each, ThreadId Thread) {
    bool IsSum = Each.Threads->IsUniform && !Each.Address.Known.Term &&
                 Each.Stored.is(Form::Kind::Data);
    return Each.K == Does::Write && !IsSum &&
           isShared(At.terms(), Each, Thread);
  };
  return !IsCrowded(A, C.First) && !IsCrowded(B, C.Second);
}

static bool canHappen(ThreadPoint &At, const Race &C) {
  // A test of data may be what picks one of several writers.
  auto Limit = [&](const SharedAccess &Each, ThreadId Thread, Trust Most) {
    return Each.writes() && Each.Threads->If &&
                   isShared(At.terms(), Each, Thread)
               ? Trust::Limits
               : Most;
  };
  // With such a test on both sides, it may be what keeps neighbours apart.
  for (auto [OfFirst, OfSecond] : {std::pair(Trust::Data, Trust::Orderings),
                                   std::pair(Trust::Orderings, Trust::Data)})
    if (canHold(
            {{C.First, C.Earlier.Threads, Limit(C.Earlier, C.First, OfFirst)},
             {C.Second, C.Later.Threads, Limit(C.Later, C.Second, OfSecond)}}))
      return true;
  return false;
}

/// As in `s[i] += s[i ^ 1]`, where nothing can part the lanes of a warp between
/// the read and the write.
static bool isOneStatement(const SharedAccess &Read,
                           const SharedAccess &Write) {
  if (Read.writes() || Read.Threads != Write.Threads ||
      !Write.Address.Known.Term)
    return false;
  for (const Site *In = &Write.At; In; In = In->Caller)
    if (In->Where.File == Read.At.Where.File &&
        In->Where.Line == Read.At.Where.Line)
      return true;
  return false;
}

static bool mayBeOneWarp(const ThreadPoint &At) {
  int64_t Least = 1;
  for (int64_t Size : At.launch().Block)
    Least *= std::clamp<int64_t>(Size, 1, MostThreadsInBlock);
  return Least <= WarpSize;
}

static bool mayConflict(const SharedAccess &A, const SharedAccess &B) {
  // A look before an atomic update, and a flag that is polled, are by design.
  auto Polls = [](const SharedAccess &Each) {
    return Each.IsVolatile && !Each.writes() && !Each.Address.Known.Term;
  };
  if (A.Address.Base != B.Address.Base || (!A.writes() && !B.writes()) ||
      A.Address.Uniform != B.Address.Uniform ||
      (A.K != Does::Write && B.K == Does::Atomic) || Polls(A) || Polls(B))
    return false;
  Interval X = A.Address.Known.range(), Y = B.Address.Known.range();
  return X.Least < Y.Most + B.Size && Y.Least < X.Most + A.Size;
}

std::optional<Race> SharedAccesses::compare(ThreadPoint &At,
                                            const SharedAccess &Earlier,
                                            const SharedAccess &Later,
                                            bool IsOneAccess) {
  const Exact &A = Earlier.Address.Known, &B = Later.Address.Known;
  std::tuple Key(A.Term, Earlier.Threads->Threads, B.Term,
                 Later.Threads->Threads, A.Constant - B.Constant,
                 uint64_t{Earlier.Size} << 32 | Later.Size);
  bool AreWarpsOrdered = Earlier.WarpEpoch != Later.WarpEpoch;
  if ((AreWarpsOrdered && mayBeOneWarp(At)) || Apart.contains(Key))
    return std::nullopt;
  Race Pair{Earlier, Later, 0, 0, IsOneAccess};
  AreWarpsOrdered |= isOneStatement(Earlier, Later);
  bool Overlaps = false, IsFound = false;
  size_t Tries = 0;
  forEachOverlap(At.terms(), Earlier, Later, [&](ThreadId X, ThreadId Y) {
    Overlaps = true;
    if (X / WarpSize == Y / WarpSize &&
        (AreWarpsOrdered || (InStep && (*InStep)[X] != (*InStep)[Y])))
      return false;
    std::tie(Pair.First, Pair.Second) = std::pair(X, Y);
    IsFound = isHarmful(At, Pair) && canHappen(At, Pair);
    return IsFound || ++Tries == MostTries;
  });
  if (!Overlaps)
    Apart.insert(Key);
  return IsFound ? std::optional(Pair) : std::nullopt;
}

std::optional<Race> SharedAccesses::findConflict(ThreadPoint &At,
                                                 const SharedAccess &Later) {
  // A loop that looks before each atomic update expects those of others.
  auto LooksAgain = [&](const SharedAccess &Old) {
    return Old.At.Where == Later.At.Where;
  };
  for (const std::vector<SharedAccess> *Each : {&Reads, &Writes}) {
    if (Each == &Reads && Later.K != Does::Write)
      continue;
    for (const SharedAccess &Earlier : llvm::reverse(*Each))
      if (mayConflict(Earlier, Later) &&
          (Earlier.K != Does::Atomic || llvm::none_of(Reads, LooksAgain)))
        if (std::optional<Race> Found = compare(At, Earlier, Later, false))
          return Found;
  }
  bool Varies = Later.Stored.Known.Term != nullptr;
  return Later.K == Does::Write && Varies ? compare(At, Later, Later, true)
                                          : std::nullopt;
}

} // namespace culint
