#include "Link/CallPath.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLForwardCompat.h"

#include <set>

namespace culint {
namespace {

/// Looks for what reads a variable after the instruction at Path[Level].
class UseFinder {
public:
  UseFinder(const CallPath &Path, size_t Level, Register Address,
            bool Unguarded)
      : Path(Path), Level(Level), Code(Path[Level].code()), Address(Address),
        Root(rootOf(Code, Address)), Unguarded(Unguarded) {}

  Location run() {
    if (Root == NoRegister)
      return {};
    const Instruction &Here = Path[Level].instruction();
    for (const Argument &A : Code.argumentsOf(Here))
      collectSources(A.Value, Operands);
    Operands.insert({Opcode::Call, Path[Level].At});

    const Block *First = &*llvm::find_if(
        Code.Blocks, [&](const Block &B) { return Path[Level].At < B.End; });
    llvm::BitVector Seen(Code.Blocks.size());
    SmallVector<std::pair<const Block *, Register>> Pending = {
        {First, Path[Level].At + 1}};
    while (!Pending.empty() && !Found) {
      auto [B, From] = Pending.pop_back_val();
      if (!passes(From, B->End) || (Unguarded && isGuard(B->Condition)))
        continue;
      for (BlockId Next : B->Next)
        if (Next != NoBlock && !Seen[Next]) {
          Seen.set(Next);
          Pending.push_back({&Code.Blocks[Next], Code.Blocks[Next].Begin});
        }
    }
    return Found;
  }

private:
  using Sources = std::set<std::pair<Opcode, int64_t>>;
  /// No value comes of that instruction, so it is no real source.
  static constexpr Sources::value_type Anything = {Opcode::NewLocal, 0};

  /// The variables and calls that \p R is computed from.
  void collectSources(Register R, Sources &Into) const {
    if (R == NoRegister)
      return;
    const Instruction &I = Code.Instructions[R];
    if (I.Op == Opcode::GetLocal && !I.Label) {
      // The result of `&&` or `?:`, which branches decide.
      Into.insert(Anything);
    } else if (I.Op == Opcode::GetLocal) {
      if (Into.insert({I.Op, I.Number}).second)
        for (const Instruction &Set : Code.Instructions)
          if (Set.Op == Opcode::SetLocal && Set.Number == I.Number)
            collectSources(Set.A, Into);
    } else if (I.isCall()) {
      if (Into.insert({Opcode::Call, R}).second)
        for (const Argument &A : Code.argumentsOf(I))
          collectSources(A.Value, Into);
    } else if (I.Op == Opcode::Slot || I.Op == Opcode::Parameter) {
      Into.insert({I.Op, R});
    } else if (I.Op == Opcode::Global) {
      Into.insert({I.Op, 0});
    } else {
      collectSources(I.A, Into);
      collectSources(I.B, Into);
    }
  }

  bool isGuard(Register Condition) const {
    Sources Tested;
    collectSources(Condition, Tested);
    // The test of a loop that only counts decides nothing about the value.
    if (Tested.size() == 1 && Tested.begin()->first == Opcode::GetLocal &&
        Code.Instructions[Condition].Op == Opcode::Binary &&
        Code.Instructions[Condition].Number >=
            llvm::to_underlying(BinaryOperator::Less))
      return false;
    return llvm::any_of(Tested, [&](const auto &S) {
      return Operands.contains(S) || S == Anything ||
             Operands.contains(Anything);
    });
  }

  /// Whether \p Other may be the place that holds the value.
  bool isPlace(Register Other) const {
    Register OtherRoot = rootOf(Code, Other);
    if (OtherRoot == NoRegister)
      return false;
    const Instruction &A = Code.Instructions[Root],
                      &B = Code.Instructions[OtherRoot];
    if (Root != OtherRoot &&
        (A.Op != Opcode::GetLocal || B.Op != A.Op || A.Number != B.Number))
      return false;
    std::optional<int64_t> Mine = offsetOf(Address), Theirs = offsetOf(Other);
    return !Mine || !Theirs || Mine == Theirs;
  }

  std::optional<int64_t> offsetOf(Register R) const {
    int64_t Bytes = 0;
    for (Register End = rootOf(Code, R); R != End; R = Code.Instructions[R].A) {
      const Instruction &I = Code.Instructions[R];
      int64_t Count = 1;
      if (I.Op == Opcode::Element) {
        if (I.B == NoRegister || Code.Instructions[I.B].Op != Opcode::Constant)
          return std::nullopt;
        Count = Code.Instructions[I.B].Number;
      }
      Bytes += Count * I.Number;
    }
    return Bytes;
  }

  bool isInVariable(Register R) const {
    return isPlace(R) || (R != NoRegister && R == Root);
  }

  /// Returns whether the value lives on, unused, past [From, To).
  bool passes(Register From, Register To) {
    for (Register R = From; R != To; ++R) {
      const Instruction &I = Code.Instructions[R];
      if (I.Op == Opcode::Return) {
        Found = useInCaller();
        // An operator such as `-=` hands the variable back to its caller.
        if (!Found && Level != 0 && isInVariable(I.A))
          Found =
              UseFinder(Path, Level - 1, Path[Level - 1].At, Unguarded).run();
        return false;
      }
      if (R == Root && I.Op == Opcode::Slot)
        return false;
      if (I.Op == Opcode::Store && isPlace(I.A))
        return false;
      if ((I.Op == Opcode::Load && isPlace(I.A)) ||
          (I.Op == Opcode::Copy && isInVariable(I.B))) {
        Found = I.Where ? I.Where : Path[Level].instruction().Where;
        return false;
      }
      if (I.hasArguments())
        for (const Argument &A : Code.argumentsOf(I))
          if (isInVariable(A.Value)) {
            if (A.PointsToConst || A.ObjectSize != 0)
              Found = I.Where;
            return false;
          }
    }
    return true;
  }

  Location useInCaller() const {
    const Instruction *Origin = &Code.Instructions[Root];
    if (Origin->Op == Opcode::GetLocal)
      for (const Instruction &Set : Code.Instructions)
        if (Set.Op == Opcode::SetLocal && Set.Number == Origin->Number &&
            Set.A != NoRegister) {
          Origin = &Code.Instructions[Set.A];
          break;
        }
    if (Origin->Op == Opcode::Result)
      return Path[Level].instruction().Where;
    if (Origin->Op != Opcode::Parameter || !Origin->isPointer())
      return {};
    if (Level == 0)
      return Path[Level].instruction().Where;
    return UseFinder(Path, Level - 1,
                     argumentOf(Path[Level - 1], Origin->Number), Unguarded)
        .run();
  }

  const CallPath &Path;
  size_t Level;
  const Body &Code;
  Register Address, Root;
  bool Unguarded;
  Sources Operands;
  Location Found;
};

} // namespace

Location findUseOfOutput(const CallPath &Path, unsigned Index, bool Unguarded) {
  return UseFinder(Path, Path.size() - 1, argumentOf(Path.back(), Index),
                   Unguarded)
      .run();
}

bool mayOutputBeUsed(const CodePoint &Asm, unsigned Index) {
  const Body &Code = Asm.code();
  Register Root = argumentOf(Asm, Index);
  if (Root == NoRegister || Code.Instructions[Root].Op != Opcode::Slot)
    return true;
  auto IsRoot = [&](const Argument &A) { return A.Value == Root; };
  return llvm::any_of(Code.Instructions, [&](const Instruction &I) {
    return (I.A == Root && I.Op != Opcode::Store) || I.B == Root ||
           (I.hasArguments() && &I != &Asm.instruction() &&
            llvm::any_of(Code.argumentsOf(I), IsRoot));
  });
}

} // namespace culint
