#include "IR/LoopTree.h"
#include "Link/CallPath.h"

#include <map>

namespace culint {
namespace {

/// Tells the values that are the same in each pass of the loop [Begin, End) of
/// the function at Path[Level].
class Invariance {
public:
  Invariance(const CallPath &Path, size_t Level, Register Begin, Register End)
      : Path(Path), Level(Level), Begin(Begin), End(End) {}

  bool holds(size_t Depth, Register R) {
    if (R == NoRegister)
      return false;
    if (Depth == Level && R < Begin)
      return true;
    const Instruction &I = Path[Depth].code().Instructions[R];
    switch (I.Op) {
    case Opcode::Constant:
    case Opcode::Global:
    case Opcode::Slot:
      return true;
    case Opcode::Parameter:
      return Depth == Level ||
             holds(Depth - 1, argumentOf(Path[Depth - 1], I.Number));
    case Opcode::Field:
    case Opcode::Convert:
      return holds(Depth, I.A);
    case Opcode::Element:
    case Opcode::Binary:
      return holds(Depth, I.A) && holds(Depth, I.B);
    case Opcode::GetLocal:
      return holdsForLocal(Depth, I.Number);
    case Opcode::Load:
      return !I.IsVolatile && holds(Depth, I.A) && isLeftAlone(Depth, I.A);
    default:
      return false;
    }
  }

private:
  ArrayRef<Instruction> repeated(size_t Depth) const {
    ArrayRef<Instruction> All = Path[Depth].code().Instructions;
    return Depth == Level ? All.slice(Begin, End - Begin) : All;
  }

  static bool isWrite(const Instruction &I) {
    return I.Op >= Opcode::Store && I.Op <= Opcode::Clear;
  }

  /// Whether the call at Path[Depth], down to the asm statement, writes only
  /// the variables of the functions that it enters.
  bool callOnlyReads(size_t Depth) const {
    auto IsOwn = [](const CodePoint &In, Register Address) {
      Register Root = rootOf(In.code(), Address);
      return Root != NoRegister &&
             In.code().Instructions[Root].Op == Opcode::Slot;
    };
    const CodePoint &Asm = Path.back();
    if (&Path[Depth] == &Asm)
      return false;
    for (auto [Index, Operand] : llvm::enumerate(Asm.statement().Operands))
      if (Operand.isOutput() && !IsOwn(Asm, argumentOf(Asm, Index)))
        return false;
    for (const CodePoint &Point : llvm::drop_begin(Path, Depth + 1))
      for (const Instruction &I : Point.code().Instructions)
        if (isWrite(I) ? !IsOwn(Point, I.A)
                       : I.hasArguments() && &I != &Point.instruction())
          return false;
    return true;
  }

  bool isLeftAlone(size_t Depth, Register Address) const {
    const Body &Code = Path[Depth].code();
    Register Root = rootOf(Code, Address);
    if (Root == NoRegister ||
        (Depth != Level && Code.Instructions[Root].Op != Opcode::Global))
      return false;
    auto IsIn = [&](Register R) {
      R = rootOf(Code, R);
      const Instruction &Wanted = Code.Instructions[Root];
      return R == Root || (R != NoRegister && Wanted.Op != Opcode::Slot &&
                           Code.Instructions[R].Op == Wanted.Op &&
                           Code.Instructions[R].Label == Wanted.Label);
    };
    return llvm::none_of(repeated(Depth), [&](const Instruction &I) {
      if (&I == &Path[Depth].instruction() && callOnlyReads(Depth))
        return false;
      if (I.hasArguments())
        return llvm::any_of(Code.argumentsOf(I),
                            [&](const Argument &A) { return IsIn(A.Value); });
      return isWrite(I) && IsIn(I.A);
    });
  }

  /// An inner loop's counter starts afresh in each pass, and is a constant
  /// once that loop is unrolled.
  bool holdsForLocal(size_t Depth, int64_t Local) {
    auto [Known, IsNew] = Locals.try_emplace({Depth, Local}, true);
    if (!IsNew)
      return Known->second;
    bool WasRead = false, WasSet = false, Holds = true;
    for (const Instruction &I : repeated(Depth)) {
      if (I.Op == Opcode::GetLocal && I.Number == Local)
        WasRead = true;
      if (I.Op != Opcode::SetLocal || I.Number != Local)
        continue;
      // Read and then set, it is carried. Set twice, a branch chooses it.
      Holds = Holds && WasRead == WasSet && holds(Depth, I.A);
      WasSet = true;
    }
    return Known->second = Holds;
  }

  const CallPath &Path;
  size_t Level;
  Register Begin, End;
  std::map<std::pair<size_t, int64_t>, bool> Locals;
};

} // namespace

std::optional<CallPath> findLoopWithSameInputs(const CallPath &Path) {
  const CodePoint &Asm = Path.back();
  const AsmStatement &Statement = Asm.statement();
  for (auto [Level, Point] : llvm::enumerate(Path)) {
    const std::vector<Block> &Blocks = Point.code().Blocks;
    LoopTree Tree(Point.code());
    for (const Loop &Around : Tree.loops()) {
      Register Begin = Blocks[Around.Head].Begin, End = Blocks[Around.Last].End;
      if (Point.At < Begin || Point.At >= End)
        continue;
      Invariance Same(Path, Level, Begin, End);
      bool Holds = true;
      for (auto [Index, Operand] : llvm::enumerate(Statement.Operands))
        Holds = Holds && (Operand.isOutput() ||
                          Same.holds(Path.size() - 1, argumentOf(Asm, Index)));
      if (!Holds)
        continue;
      CallPath Result(Path.begin(), Path.begin() + Level + 1);
      Result.back().At = End;
      return Result;
    }
  }
  return std::nullopt;
}

} // namespace culint
