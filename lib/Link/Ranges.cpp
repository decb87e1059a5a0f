#include "Link/Ranges.h"

#include "Models/Model.h"

#include "llvm/IR/Operator.h"

#include <set>

namespace culint {
namespace {

/// Whether all that \p Function does is return the lesser of its arguments.
bool givesMinimum(const Symbol &Function) {
  const Model *Own = findModel(Function);
  const Expression *Result = Own && Own->Effects.size() == 1 &&
                                     Own->Effects[0].Does == Primitive::Return
                                 ? Own->Effects[0].find(Operand::Subject)
                                 : nullptr;
  return Result && Result->K == Expression::Kind::Operation &&
         Result->Operator == BinaryOperator::Minimum;
}

using llvm::APInt;
using llvm::CmpInst;
using Range = llvm::ConstantRange;

constexpr unsigned Width = 64;

Range anything() { return Range::getFull(Width); }
Range exactly(int64_t Number) { return {APInt(Width, Number, true)}; }

bool isExact(const Instruction &I) { return I.Type.integerBits() != 0; }
Range narrow(const Range &R, const Instruction &I) {
  return R.zextOrTrunc(I.Type.Bits);
}
Range widen(const Range &R, const Instruction &I) {
  return I.isSigned() ? R.sextOrTrunc(Width) : R.zextOrTrunc(Width);
}

/// What is divided is taken to be a count, unless it is known to be negative.
Range asCount(const Range &R, const Instruction &I) {
  if (!I.isSigned() || R.isAllNegative())
    return R;
  return R.intersectWith(
      {APInt::getZero(I.Type.Bits), APInt::getSignedMinValue(I.Type.Bits)},
      Range::Signed);
}

Range calculate(const Instruction &I, const Range &A, const Range &B) {
  switch (static_cast<BinaryOperator>(I.Number)) {
  case BinaryOperator::Add:
    return A.add(B);
  case BinaryOperator::Subtract:
    // No valid program negates the least integer.
    return A.subWithNoWrap(
        B, I.isSigned() ? llvm::OverflowingBinaryOperator::NoSignedWrap : 0);
  case BinaryOperator::Multiply:
    return A.multiply(B);
  case BinaryOperator::Divide:
    return I.isSigned() ? asCount(A, I).sdiv(B) : A.udiv(B);
  case BinaryOperator::Remainder:
    return I.isSigned() ? asCount(A, I).srem(B) : A.urem(B);
  case BinaryOperator::ShiftLeft:
    return A.shl(B);
  case BinaryOperator::ShiftRight:
    return I.isSigned() ? asCount(A, I).ashr(B) : A.lshr(B);
  case BinaryOperator::And:
    return A.binaryAnd(B);
  case BinaryOperator::Or:
    return A.binaryOr(B);
  default:
    return A.binaryXor(B);
  }
}

class RangeFinder {
public:
  RangeFinder(Definition Function, Side On, const Ranges &Parameters)
      : In(*Function.In), Code(*Function.S->Code), On(On),
        Parameters(Parameters), Registers(Code.Instructions.size(), anything()),
        Entries(Code.Blocks.size()) {}

  DenseMap<const Instruction *, Ranges> run() && {
    if (!Code.empty())
      enter(0, Ranges(Code.LocalCount, anything()), false);
    while (!Pending.empty())
      runBlock(Pending.extract(Pending.begin()).value());
    return std::move(Calls);
  }

private:
  Range of(Register R) const {
    return R == NoRegister ? anything() : Registers[R];
  }

  void enter(BlockId Id, const Ranges &Locals, bool IsLoop) {
    auto &[IsReached, Known] = Entries[Id];
    if (!std::exchange(IsReached, true)) {
      Known = Locals;
      Pending.insert(Id);
      return;
    }
    for (auto [Old, New] : llvm::zip_equal(Known, Locals)) {
      if (Old.contains(New))
        continue;
      // What a loop changes keeps only the bound that it moves away from.
      APInt Min = Old.getSignedMin();
      if (!IsLoop)
        Old = Old.unionWith(New, Range::Signed);
      else if (New.getSignedMin().sge(Min))
        Old = Range::getNonEmpty(Min, APInt::getSignedMinValue(Width));
      else
        Old = anything();
      Pending.insert(Id);
    }
  }

  void runBlock(BlockId Id) {
    const Block &B = Code.Blocks[Id];
    Ranges Locals = Entries[Id].second;
    for (Register R = B.Begin; R != B.End; ++R) {
      Range Result = execute(Code.Instructions[R], Locals);
      Registers[R] = Result.isEmptySet() ? anything() : Result;
    }
    for (auto [Index, Next] : llvm::enumerate(B.Next)) {
      Ranges Narrowed = Locals;
      if (Next != NoBlock &&
          (B.Next[1] == NoBlock || assume(B, Index == 0, Narrowed)))
        enter(Next, Narrowed, Next <= Id);
    }
  }

  Range execute(const Instruction &I, Ranges &Locals) {
    if (I.isCall())
      return call(I);
    switch (I.Op) {
    case Opcode::Constant:
      return isExact(I) ? exactly(I.Number) : anything();
    case Opcode::Parameter:
      return static_cast<size_t>(I.Number) < Parameters.size()
                 ? Parameters[I.Number]
                 : anything();
    case Opcode::GetLocal:
      return Locals[I.Number];
    case Opcode::SetLocal:
      return Locals[I.Number] = of(I.A);
    case Opcode::Convert:
      return isExact(I) && !Code.typeOf(I.A).isFloat()
                 ? widen(narrow(of(I.A), I), I)
                 : anything();
    case Opcode::Binary:
      return isExact(I) ? binary(I) : anything();
    default:
      return anything();
    }
  }

  Range binary(const Instruction &I) const {
    Range A = narrow(of(I.A), I);
    Range B = narrow(of(I.B), I);
    std::optional<CmpInst::Predicate> Test = predicateOf(I);
    if (!Test)
      return widen(calculate(I, A, B), I);
    if (A.icmp(*Test, B))
      return exactly(1);
    return A.icmp(CmpInst::getInversePredicate(*Test), B)
               ? exactly(0)
               : exactly(0).unionWith(exactly(1));
  }

  Range call(const Instruction &I) {
    Ranges &Passed = Calls[&I];
    Passed.clear();
    for (const Argument &Each : Code.argumentsOf(I))
      Passed.push_back(of(Each.Value));
    const Symbol *Callee =
        I.Op == Opcode::Call ? In.find(I.Label, On) : nullptr;
    if (!Callee || Passed.size() != 2 || !givesMinimum(*Callee))
      return anything();
    // Taken as counts, they have the same minimum signed and unsigned.
    return Passed[0].umin(Passed[1]);
  }

  /// Narrows \p Locals to what gives \p B's condition that outcome, if any can.
  bool assume(const Block &B, bool Holds, Ranges &Locals) const {
    if (B.Condition == NoRegister)
      return true;
    Range Outcome = of(B.Condition);
    if (Holds ? Outcome == exactly(0) : !Outcome.contains(APInt(Width, 0)))
      return false;
    const Instruction &I = Code.Instructions[B.Condition];
    std::optional<CmpInst::Predicate> Test = predicateOf(I);
    if (!Test)
      return true;
    auto Narrow = [&](Register R, CmpInst::Predicate Is, Register Other) {
      std::optional<int64_t> Local = localIn(R, B);
      Range Allowed = narrow(of(R), I).intersectWith(
          Range::makeAllowedICmpRegion(Is, narrow(of(Other), I)),
          I.isSigned() ? Range::Signed : Range::Unsigned);
      if (Local && !Allowed.isEmptySet())
        Locals[*Local] = widen(Allowed, I);
    };
    CmpInst::Predicate Is = Holds ? *Test : CmpInst::getInversePredicate(*Test);
    Narrow(I.A, Is, I.B);
    Narrow(I.B, CmpInst::getSwappedPredicate(Is), I.A);
    return true;
  }

  /// The local that \p R was read from, if it is unchanged at the end of \p B.
  std::optional<int64_t> localIn(Register R, const Block &B) const {
    if (R == NoRegister || R < B.Begin)
      return std::nullopt;
    const Instruction &Read = Code.Instructions[R];
    auto Changes = [&](const Instruction &I) {
      return I.Op == Opcode::SetLocal && I.Number == Read.Number;
    };
    if (Read.Op != Opcode::GetLocal ||
        llvm::any_of(ArrayRef(Code.Instructions).slice(R, B.End - R), Changes))
      return std::nullopt;
    return Read.Number;
  }

  const Module &In;
  const Body &Code;
  Side On;
  const Ranges &Parameters;
  Ranges Registers;
  /// By block: whether it is reached, and with which locals.
  std::vector<std::pair<bool, Ranges>> Entries;
  std::set<BlockId> Pending;
  DenseMap<const Instruction *, Ranges> Calls;
};

} // namespace

std::optional<CmpInst::Predicate> predicateOf(const Instruction &I) {
  if (I.Op != Opcode::Binary || !isExact(I))
    return std::nullopt;
  switch (static_cast<BinaryOperator>(I.Number)) {
  case BinaryOperator::Equal:
    return CmpInst::ICMP_EQ;
  case BinaryOperator::NotEqual:
    return CmpInst::ICMP_NE;
  case BinaryOperator::Less:
    return I.isSigned() ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
  case BinaryOperator::LessOrEqual:
    return I.isSigned() ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
  default:
    return std::nullopt;
  }
}

DenseMap<const Instruction *, Ranges>
findArgumentRanges(Definition Function, Side On, const Ranges &Parameters) {
  return RangeFinder(Function, On, Parameters).run();
}

} // namespace culint
