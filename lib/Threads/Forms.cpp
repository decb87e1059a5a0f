#include "Threads/Forms.h"

#include <numeric>

namespace culint {

using Kind = Form::Kind;

/// More than any alignment needs.
static constexpr unsigned MostKnownBits = 8;
/// A sum of more unknowns becomes one, or each addition would cost more.
static constexpr size_t MostTerms = 64;

static unsigned zerosOf(int64_t Number) {
  return llvm::countr_zero(static_cast<uint64_t>(Number));
}

Interval Form::range() const {
  if (is(Kind::Truth))
    return {0, 1};
  if (!is(Kind::Affine))
    return {};
  return Uniform ? Known.range() + Uniform->Range : Known.range();
}

Form Form::plus(int64_t Number) const {
  Form Sum = is(Kind::Affine) ? *this : blurred();
  Sum.Known.Constant += static_cast<uint64_t>(Number);
  return Sum;
}

Form Form::blurred() const {
  if (!is(Kind::Affine))
    return K >= Kind::Data ? *this : Form();
  Form Result;
  Result.Base = Base;
  Result.Known.Constant = Known.Constant;
  Result.KnownBits =
      std::min({MostKnownBits, Known.Term ? Known.Term->Zeros : MostKnownBits,
                Uniform ? zerosOf(Uniform->Divisor) : MostKnownBits});
  return Result;
}

Form Forms::unknown(Interval Range, bool IsIndex, bool IsAttained) {
  int64_t Alone[] = {static_cast<int64_t>(Unknowns.size()), 1};
  return Form::exact(
      {}, Unknowns.emplace_back(new (Arena) UniformSum{
              ArrayRef(Alone).copy(Arena), Range, 1, IsIndex, IsAttained}));
}

const UniformSum *Forms::keep(ArrayRef<int64_t> Summed) {
  if (Summed.empty())
    return nullptr;
  if (Summed.size() == 2 && Summed[1] == 1)
    return Unknowns[Summed[0]];
  if (const UniformSum *Known = Sums.lookup(Summed))
    return Known;
  auto *New =
      new (Arena) UniformSum{Summed.copy(Arena), {0, 0}, 0, false, true};
  for (size_t I = 0; I != Summed.size(); I += 2) {
    const UniformSum &Each = *Unknowns[Summed[I]];
    int64_t Factor = Summed[I + 1];
    New->Range = New->Range + Each.Range * Interval{Factor, Factor};
    New->Divisor = std::gcd(New->Divisor, Factor);
    New->HasIndex |= Each.HasIndex;
    New->IsAttained &= Each.IsAttained;
  }
  New->Divisor *= Summed[1] < 0 ? -1 : 1;
  return Sums[New->Terms] = Summed.size() <= 2 * MostTerms
                                ? New
                                : unknown(New->Range, New->HasIndex).Uniform;
}

const UniformSum *Forms::addSums(const UniformSum *A, const UniformSum *B,
                                 int64_t Factor) {
  if (!B || (!A && Factor == 1))
    return B ? B : A;
  ArrayRef<int64_t> Left = A ? A->Terms : ArrayRef<int64_t>(), Right = B->Terms;
  SmallVector<int64_t, 32> Summed;
  while (!Left.empty() || !Right.empty()) {
    int64_t Next = std::min(Left.empty() ? INT64_MAX : Left[0],
                            Right.empty() ? INT64_MAX : Right[0]);
    auto Take = [&](ArrayRef<int64_t> &From) -> uint64_t {
      if (From.empty() || From[0] != Next)
        return 0;
      return std::exchange(From, From.drop_front(2))[1];
    };
    // Factors are cut to 62 bits, which only code such as a hash exceeds.
    if (int64_t Total =
            llvm::SignExtend64(Take(Left) + Take(Right) * Factor, 62))
      Summed.append({Next, Total});
  }
  return keep(Summed);
}

const UniformSum *Forms::divide(const UniformSum *Sum, int64_t Divisor) {
  if (Divisor == 1)
    return Sum;
  SmallVector<int64_t, 32> Summed(Sum->Terms);
  for (size_t I = 1; I < Summed.size(); I += 2)
    Summed[I] /= Divisor;
  return keep(Summed);
}

/// What is left of the two if one is not affine. Data mixed with what may have
/// come from other threads need not differ between threads any more.
static Form mix(const Form &A, const Form &B) {
  auto IsPlain = [](const Form &F) {
    return F.is(Kind::Data) || F.is(Kind::Affine) || F.is(Kind::Literal);
  };
  const Form &Read = A.is(Kind::Data) ? A : B;
  return Read.is(Kind::Data) && IsPlain(A) && IsPlain(B)
             ? Form::data(Read.Known.Term)
             : Form();
}

Form Forms::derived(Derivation How, const Form &A, const Form &B,
                    Interval Range) {
  if (!A.isUniform() || !B.isUniform())
    return mix(A, B);
  uint64_t Operation = How.K + (uint64_t{How.Detail} << 4) +
                       ((uint64_t{A.Base} << 32) ^ (uint64_t{B.Base} << 44));
  const UniformSum *&Known = Derived[{Operation, A.Uniform, A.Known.Constant,
                                      B.Uniform, B.Known.Constant}];
  if (!Known)
    Known = unknown(Range, A.dependsOnIndex() || B.dependsOnIndex()).Uniform;
  return Form::exact({}, Known);
}

Form Forms::add(const Form &A, const Form &B, int64_t Factor) {
  Form Sum;
  if (A.is(Kind::Affine) && B.is(Kind::Affine)) {
    Sum = Form::exact(Terms.add(A.Known, B.Known, Factor),
                      addSums(A.Uniform, B.Uniform, Factor));
  } else {
    Form Left = A.blurred(), Right = B.blurred();
    Sum = mix(A, B);
    Sum.Known.Constant = Left.Known.Constant +
                         static_cast<uint64_t>(Right.Known.Constant) * Factor;
    Sum.KnownBits =
        std::min<unsigned>(Left.KnownBits, Right.KnownBits + zerosOf(Factor));
  }
  if (!B.Base || (!A.Base && Factor == 1))
    Sum.Base = B.Base ? B.Base : A.Base;
  else if (A.Base != B.Base || Factor != -1)
    return {};
  return Sum;
}

/// Where the uniform part is a multiple of what \p Constant works on, the
/// operation takes the two parts separately. That is what makes a lane of
/// `(blockIdx.x * 256 + threadIdx.x) % 32`.
std::optional<Form> Forms::splitByConstant(BinaryOperator Operator,
                                           const Form &A, int64_t Constant) {
  using enum BinaryOperator;
  auto Rest = [&] { return Terms.compute(Operator, A.Known, {Constant}, {}); };
  int64_t Step = A.Uniform->Divisor;
  if (Operator == ShiftRight)
    return Constant >= 0 && Constant <= zerosOf(Step)
               ? std::optional(Form::exact(
                     Rest(), divide(A.Uniform, int64_t{1} << Constant)))
               : std::nullopt;
  if (Operator == Divide || Operator == Remainder) {
    if (Constant <= 0 || Step % Constant != 0 || A.Known.range().Least < 0)
      return std::nullopt;
    return Form::exact(Rest(), Operator == Divide ? divide(A.Uniform, Constant)
                                                  : nullptr);
  }
  int64_t High = Constant >> zerosOf(Step);
  if (Operator < And || (High != 0 && (High != -1 || Operator != And)))
    return std::nullopt;
  return Form::exact(Rest(),
                     Operator == And && High == 0 ? nullptr : A.Uniform);
}

/// What is divided is taken to be a count.
static Interval rangeOf(BinaryOperator Operator, Interval A, Interval B) {
  using enum BinaryOperator;
  if (Operator == Multiply)
    return A * B;
  if (Operator == And && std::max(A.Least, B.Least) >= 0)
    return {0, B.Least >= 0 ? B.Most : A.Most};
  if (Operator == Remainder)
    return {0, std::max<int64_t>(std::min(A.Most, B.Most - 1), 0)};
  if (Operator != Divide && Operator != ShiftRight)
    return {};
  if (A.Most == Interval::Far || A.Most < 0 || B.Least <= 0)
    return {0, std::max<int64_t>(A.Most, 0)};
  return {0, Operator == Divide ? A.Most / B.Least
                                : A.Most >> std::min<int64_t>(B.Least, 63)};
}

Form Forms::compute(BinaryOperator Operator, Form A, Form B, IntegerType Type) {
  using enum BinaryOperator;
  if (A.isExact() && B.isExact())
    return Form::exact(Terms.compute(Operator, A.Known, B.Known, Type));
  // To add 0xffffffff is to subtract 1.
  for (Form *Each : {&A, &B})
    if (Each->isExact())
      Each->Known = Terms.wrap(Each->Known, {Type.Bits, true});
  if (Operator == Add || Operator == Subtract)
    return add(A, B, Operator == Add ? 1 : -1);
  if (A.Base || B.Base)
    return {};
  if (A.isConstant() && (Operator == Multiply || Operator >= And))
    std::swap(A, B);
  if (int64_t By = B.Known.Constant; B.isConstant()) {
    if (Operator == Multiply || (Operator == ShiftLeft && By >= 0 && By < 62))
      return By == 0 && Operator == Multiply
                 ? B
                 : add(Form::constant(0), A,
                       Operator == Multiply ? By : int64_t{1} << By);
    if (A.is(Kind::Affine))
      if (std::optional<Form> Split = splitByConstant(Operator, A, By))
        return *Split;
  }
  if (Operator == Multiply && A.isUniform() && B.isUniform() &&
      A.Uniform->Terms[0] > B.Uniform->Terms[0])
    std::swap(A, B);
  // Neighbours often have the same quotient.
  if (!A.isUniform() || !B.isUniform())
    return Operator == Divide || Operator == ShiftRight ? Form() : mix(A, B);
  Form Result =
      derived({Derivation::OnIntegers, static_cast<uint32_t>(Operator)}, A, B,
              rangeOf(Operator, A.range(), B.range()));
  if (int64_t By = B.Known.Constant;
      B.isConstant() && By > 0 && By < INT32_MAX && A.Known.Constant == 0 &&
      (Operator == Remainder || (Operator == And && llvm::isMask_64(By)))) {
    UniformSum &Left = *Unknowns[Result.Uniform->Terms[0]];
    Left.Dividend = A.Uniform;
    Left.Modulus = Operator == And ? By + 1 : By;
  }
  return Result;
}

Form Forms::convert(const Form &A, IntegerType Type) {
  if (A.isExact())
    return Form::exact(Terms.wrap(A.Known, Type));
  if (Type.Bits >= 32 || Type.range().contains(A.range()))
    return A;
  return derived({Derivation::Narrowing, 2U * Type.Bits + Type.IsSigned}, A,
                 Form::constant(0), Type.range());
}

} // namespace culint
