// Inline PTX: its barriers, shuffles and accesses, and the registers that tell
// a thread where it is.

#include "Threads/BlockRun.h"

namespace culint {

using Does = MemoryAccess::Kind;

class BlockRun::PtxRun {
public:
  explicit PtxRun(BlockRun &Run) : Run(Run) {}

  Form get(const ptx::Register &R) const {
    for (const auto &[Each, Value] : llvm::reverse(Values))
      if (Each == R)
        return Value;
    return R.Operand || R.Scope != 0 ? Form() : special(R.Name);
  }
  void set(const ptx::Register &R, const Form &Value) {
    Values.emplace_back(R, Value);
  }

  void run(const ptx::Instruction &I) {
    // Which threads come here is not known past a branch or under a predicate.
    HasBranched |= I.Target.has_value();
    bool IsSure = !I.If && !HasBranched;
    wait(I, IsSure);
    Form Result;
    for (const ptx::Argument &A : I.Arguments)
      if (A.IsAddress)
        Result = access(I, A, IsSure);
    if (I.is(ptx::Polls) || I.name() == "atom")
      Result = Run.polled();
    else if (I.name() == "shfl" && I.Arguments.size() == 5 && IsSure)
      Result = shuffle(I);
    else if (I.hasModifier("red") && I.name().starts_with("bar"))
      Result = Run.Numbers.unknown();
    else if (I.Arguments.size() == 2 && copies(I))
      Result = valueOf(I.Arguments[1]);
    for (const ptx::Argument &A : I.Arguments)
      for (const ptx::Register &R : A.Registers)
        if (A.IsWritten)
          set(R, IsSure && !A.IsVector ? Result : Form());
    if (I.is(ptx::Ends) && IsSure && I.name() != "ret")
      Run.Now.Threads = Run.Sets.None;
  }

private:
  static bool copies(const ptx::Instruction &I) {
    return I.name() == "mov" || I.name() == "cvta" ||
           I.Opcode == "cvt.u32.u64" || I.Opcode == "cvt.u64.u32";
  }

  Form special(StringRef Register) const {
    Register = Register.ltrim('%');
    if (Register == "laneid")
      return Run.Numbers.compute(BinaryOperator::And,
                                 Form::exact(Run.Terms.rank()),
                                 Form::constant(WarpSize - 1), {});
    auto [Vector, Member] = Register.split('.');
    size_t Axis = Member.size() == 1 ? StringRef("xyz").find(Member) : 3;
    if (Axis >= 3 || (Vector != "tid" && Vector != "ctaid"))
      return {};
    return Run.coordinate(Vector == "tid" ? Coordinate::ThreadIndex
                                          : Coordinate::BlockIndex,
                          Axis);
  }

  Form valueOf(const ptx::Argument &A) const {
    if (!A.Number || A.IsVector || A.Registers.size() > 1)
      return {};
    return A.Registers.empty() ? Form::constant(*A.Number)
                               : get(A.Registers[0]).plus(*A.Number);
  }

  void wait(const ptx::Instruction &I, bool IsSure) {
    Waits Group = waitsOf(I);
    if (Group == Waits::Never)
      return;
    // With a count, or only to arrive, it is for some of the block's threads.
    bool IsForAll = IsSure && (I.name() == "bar" || I.name() == "barrier") &&
                    !I.hasModifier("cluster") &&
                    I.Arguments.size() == (I.hasModifier("red") ? 3U : 1U) &&
                    (I.hasModifier("sync") || I.hasModifier("red"));
    Run.synchronise(Group == Waits::InWarp ? Barrier::Warp
                    : IsForAll             ? Barrier::Counted
                                           : Barrier::Unknown);
  }

  /// Zero if it is not known, or if not every thread's address counts.
  uint32_t sizeOf(const ptx::Instruction &I, const ptx::Argument &A) const {
    if (I.name().ends_with("matrix"))
      return I.hasModifier("x4") ? 16 : 0;
    if (I.name() != "cp" || I.hasModifier("bulk") || I.Arguments.size() < 3)
      return A.Bytes;
    Form Size = valueOf(I.Arguments[2]);
    return Size.isConstant() && llvm::isUInt<5>(Size.Known.Constant)
               ? Size.Known.Constant
               : 0;
  }

  Form access(const ptx::Instruction &I, const ptx::Argument &A, bool IsSure) {
    uint32_t Size = sizeOf(I, A);
    MemoryAccess Made{.K = !A.Stores ? Does::Read
                           : A.Loads ? Does::Atomic
                                     : Does::Write,
                      .Address = valueOf(A),
                      .Size = Size,
                      .Alignment = Size,
                      .IsVolatile = I.hasModifier("volatile")};
    if (!IsSure || I.isOrdered() || !llvm::isPowerOf2_32(Size) ||
        (!A.Loads && !A.Stores)) {
      if (A.Stores)
        Run.forget(Made.Address);
      return {};
    }
    if (!A.Stores)
      return Run.load(Made);
    Run.store(Made);
    return {};
  }

  /// Its fourth argument has the lanes of other segments in its second byte.
  Form shuffle(const ptx::Instruction &I) {
    ThreadRole Role = I.hasModifier("up")     ? ThreadRole::ShuffleUp
                      : I.hasModifier("down") ? ThreadRole::ShuffleDown
                      : I.hasModifier("bfly") ? ThreadRole::ShuffleXor
                                              : ThreadRole::ShuffleFrom;
    Form Clamp = valueOf(I.Arguments[3]);
    bool IsWholeWarp =
        Clamp == Form::constant(Role == ThreadRole::ShuffleUp ? 0 : 31);
    // Its predicate tells each lane whether the result is good.
    bool IsChecked = I.Arguments[0].Registers.size() != 1;
    return Run.callWarp(Name(I.Opcode), Role,
                        {valueOf(I.Arguments[4]), Form(),
                         IsChecked ? Form() : valueOf(I.Arguments[2]),
                         IsWholeWarp ? Form::constant(WarpSize) : Form()});
  }

  BlockRun &Run;
  SmallVector<std::pair<ptx::Register, Form>, 16> Values;
  bool HasBranched = false;
};

void BlockRun::runAsm(const Instruction &I, uint32_t Index) {
  const Body &Code = Top->Code.body();
  ArrayRef<AsmOperand> Operands = Code.Asm[Index].Operands;
  ArrayRef<Argument> Passed = Code.argumentsOf(I);
  const ptx::Code &Ptx = *Top->Code.Ptx[Index];
  PtxRun Statement(*this);
  for (auto [Number, Operand] : llvm::enumerate(Operands)) {
    Form Value = (*this)[Passed[Number].Value];
    if (Operand.isReadWrite())
      Value = load({Does::Read, Value, Operand.Size});
    if (!Operand.isWriteOnly())
      Statement.set({Operand.tiedTo().value_or(Number)}, Value);
    if (!Operand.isOutput() &&
        llvm::any_of(Ptx.Instructions,
                     std::mem_fn(&ptx::Instruction::isOpaque)))
      forget(Value);
  }
  for (const ptx::Instruction &Each : Ptx.Instructions)
    Statement.run(Each);
  for (auto [Number, Operand] : llvm::enumerate(Operands))
    if (Operand.isOutput())
      overwrite((*this)[Passed[Number].Value], Operand.Size,
                Ptx.isAll(ptx::Known)
                    ? Statement.get({static_cast<unsigned>(Number)})
                    : Form());
}

} // namespace culint
