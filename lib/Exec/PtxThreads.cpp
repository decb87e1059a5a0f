// What inline PTX means to the other threads of a block: its barriers, fences
// and shuffles, and the registers that tell a thread where it is.

#include "Exec/Machine.h"
#include "Exec/PtxRegisters.h"

#include "llvm/ADT/StringSwitch.h"

namespace culint {

using Kind = ThreadEvent::Kind;

std::optional<Value> readSpecialRegister(Machine &M,
                                         const ptx::Instruction &I) {
  const Launch *Run = M.Stack.launch();
  if (!Run || I.name() != "mov" || I.Arguments.size() != 2 ||
      I.Arguments[1].Registers.size() != 1)
    return std::nullopt;
  const ptx::Register &Read = I.Arguments[1].Registers[0];
  if (Read.Operand || Read.Scope != 0)
    return std::nullopt;
  const std::array<const Term *, 12> &Axes = Run->Coordinates;
  auto [Vector, Member] = Read.Name.ltrim('%').split('.');
  size_t Axis = Member.size() == 1 ? StringRef("xyz").find(Member) : 3;
  Coordinate Is = llvm::StringSwitch<Coordinate>(Vector)
                      .Case("tid", Coordinate::ThreadIndex)
                      .Case("ctaid", Coordinate::BlockIndex)
                      .Case("ntid", Coordinate::BlockSize)
                      .Case("nctaid", Coordinate::GridSize)
                      .Default(Coordinate::None);
  Run->ReadsGridSize |= Is == Coordinate::GridSize;
  TermPool &Terms = M.Terms;
  if (Is != Coordinate::None && Axis < 3)
    return Value::number(Axes[firstAxisOf(Is) + Axis]);
  if (Vector != "laneid")
    return std::nullopt;
  const Term *Row = Terms.add(Axes[1], Terms.multiply(Axes[7], Axes[2]));
  return Value::number(
      Terms.apply(BinaryOperator::Remainder,
                  Terms.add(Axes[0], Terms.multiply(Axes[6], Row)),
                  Terms.constant(WarpSize)));
}

/// Its fourth argument has the lanes of other segments in its second byte.
static Value shuffle(Machine &M, const ptx::Instruction &I,
                     const PtxRegisters &Registers) {
  Shuffle Reads = I.hasModifier("up")     ? Shuffle::Up
                  : I.hasModifier("down") ? Shuffle::Down
                  : I.hasModifier("bfly") ? Shuffle::Xor
                                          : Shuffle::Index;
  bool IsWholeWarp = Registers.get(I.Arguments[3]).asInteger() ==
                     (Reads == Shuffle::Up ? 0 : 31);
  // Its predicate tells each lane whether the result is good.
  bool IsChecked = I.Arguments[0].Registers.size() != 1;
  return callWarp(M,
                  {Name(I.Opcode), Reads, Registers.get(I.Arguments[4]).term(),
                   IsChecked ? nullptr : Registers.get(I.Arguments[2]).term(),
                   IsWholeWarp ? M.Terms.constant(WarpSize) : nullptr});
}

std::optional<Value> synchronise(Machine &M, const ptx::Instruction &I,
                                 const PtxRegisters &Registers, bool IsSure) {
  StringRef Does = I.name();
  if (Does == "shfl" && I.Arguments.size() == 5 && IsSure)
    return shuffle(M, I, Registers);
  bool IsBarrier =
      (Does == "bar" || Does == "barrier") && !I.hasModifier("warp");
  // With a count, or only to arrive, it is for some of the block's threads.
  bool IsForAll = IsBarrier && IsSure && !I.hasModifier("cluster") &&
                  I.Arguments.size() == (I.hasModifier("red") ? 3U : 1U) &&
                  (I.hasModifier("sync") || I.hasModifier("red"));
  if (Does == "griddepcontrol" && I.hasModifier("wait"))
    record(M, {.K = Kind::DependencyWait});
  else if (Does == "membar" || Does == "fence")
    record(M, {.K = Kind::Fence,
               .Scope = I.hasModifier("cta") ? ThreadScope::Block
                                             : ThreadScope::Grid});
  else if (IsForAll)
    record(
        M,
        {.K = Kind::Barrier, .Scope = ThreadScope::Block, .IsCounted = true});
  else if (IsBarrier || I.isOpaque() || I.is(ptx::Polls) ||
           I.hasModifier("mbarrier") || I.hasModifier("bulk"))
    record(M, {.K = Kind::Barrier, .Scope = ThreadScope::Unknown});
  else if (I.hasModifier("sync"))
    record(M, {.K = Kind::Barrier, .Scope = ThreadScope::Warp});
  if (Does != "atom" &&
      (Does != "ld" || (!I.isOrdered() && !I.hasModifier("volatile"))))
    return std::nullopt;
  return Value::opaque(M.Terms.keep(
      OpaqueSource{.Gives = {.Why = {Reason::OtherThread, {}, M.Stack.here()},
                             .Varies = Polled}}));
}

void recordAccess(Machine &M, const ptx::Instruction &I, const ptx::Argument &A,
                  const PtxRegisters &Registers) {
  int64_t Size = A.Bytes;
  // Of fewer matrices, not every thread's address counts.
  if (I.name().ends_with("matrix"))
    Size = I.hasModifier("x4") ? 16 : 0;
  else if (I.name() == "cp" && !I.hasModifier("bulk") &&
           I.Arguments.size() >= 3)
    Size = Registers.get(I.Arguments[2]).asInteger().value_or(0);
  if (!llvm::isPowerOf2_64(Size) || Size > 32 || (!A.Loads && !A.Stores))
    return;
  // Before `volatile` had a meaning in PTX, blocks signalled past the L1 cache.
  bool SkipsCache =
      (I.name() == "ld" || I.name() == "st") &&
      (I.hasModifier("cg") || I.hasModifier("cv") || I.hasModifier("wt"));
  MemoryUse Used{.Address = M.Reads.feasible(Registers.get(A)),
                 .Bytes = M.Terms.constant(Size),
                 .How = !A.Stores ? Use::Read
                        : A.Loads ? Use::Signal
                                  : Use::Write,
                 .IsVolatile = I.hasModifier("volatile") || SkipsCache,
                 .Scope = I.hasModifier("cta") ? ThreadScope::Block
                                               : ThreadScope::Grid,
                 .Alignment = static_cast<uint32_t>(Size)};
  M.Env.onAlignedUse(Used);
  if (I.isOrdered())
    Used.How = A.Stores ? Use::Signal : Use::Unknown;
  recordAccess(M, Used);
}

} // namespace culint
