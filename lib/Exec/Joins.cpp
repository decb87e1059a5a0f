// Where two paths meet. A value in which they differ becomes a choice that
// remembers which path gives which.

#include "Exec/Lifetimes.h"
#include "Exec/Machine.h"

namespace culint {

static void joinRegion(Machine &M, const Region &R, const Term *IsMine,
                       PathState &Into, const PathState &Other,
                       uint32_t Epoch) {
  const Contents &Theirs = M.Regions.contentsOf(R, Other);
  Contents &Mine = M.Regions.edit(R, Into);
  if (Mine.Extent != Theirs.Extent)
    Mine.Extent = Mine.Extent && Theirs.Extent
                      ? M.Terms.keep(M.Values.select(IsMine, *Mine.Extent,
                                                     *Theirs.Extent))
                      : nullptr;
  if (Mine.Life != Theirs.Life)
    Mine.Life = join(M.Terms, IsMine, Mine.Life, Theirs.Life);
  Mine.HasSpareRoom |= Theirs.HasSpareRoom;
  Mine.IsRegistered &= Theirs.IsRegistered;
  Mine.HasEscaped |= Theirs.HasEscaped;
  Mine.Epoch = Epoch;
  // What one thread of a kernel has written, the others may read.
  bool IsShared = M.Regions.isInKernel() && !R.isThreadPrivate();
  Mine.combine(
      Theirs,
      [&](const Span &Where, const Value &A, const Value &B, bool IsWeak) {
        if (IsWeak || IsShared)
          return M.Values.merge(A, B);
        Value Either = M.Values.select(IsMine, A, B);
        // Until it is written again, it is at least equal to itself.
        return Either.is(Value::Kind::Opaque) && !Either.Number &&
                       !M.Regions.isInKernel() && Where.isExact()
                   ? M.Values.newBytes(causeOf(Either))
                   : Either;
      },
      M.Values);
}

const Term *join(Machine &M, PathState &Into, const PathState &Other) {
  auto [Path, IsMine] = M.Solver.join(Into.Path, Other.Path);
  Into.Locals.forEachDifference(
      Other.Locals, [&, IsMine = IsMine](size_t Index) {
        if (const Value &Theirs = Other.Locals[Index];
            !Theirs.is(Value::Kind::Unset)) {
          Value Either = M.Values.select(IsMine, Into.Locals[Index], Theirs);
          Into.Locals.edit(Index) = Either;
        }
      });
  PathState Next;
  Next.Epoch = Into.Epoch;
  if (Into.Epoch != Other.Epoch)
    M.Regions.startEpoch(Next);
  Into.Memory.forEachDifference(Other.Memory, [&,
                                               IsMine = IsMine](size_t Index) {
    joinRegion(M, M.Regions.regionAt(Index), IsMine, Into, Other, Next.Epoch);
  });
  Into.Path = Path;
  Into.Epoch = Next.Epoch;
  Into.EscapedGlobals = std::min(Into.EscapedGlobals, Other.EscapedGlobals);
  Into.Extra = Into.Extra == Other.Extra ? Into.Extra
                                         : M.Env.join(Into.Extra, Other.Extra);
  return IsMine;
}

} // namespace culint
