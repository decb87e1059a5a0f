#include "Threads/ThreadTerms.h"

#include "llvm/Support/xxhash.h"

#include <numeric>

namespace culint {

static int64_t bounded(int64_t Number) {
  return std::clamp(Number, -Interval::Far, Interval::Far);
}

Interval Interval::operator+(const Interval &Other) const {
  auto Sum = [](int64_t A, int64_t B, int64_t None) {
    A = bounded(A);
    B = bounded(B);
    return A == None || B == None ? None : bounded(A + B);
  };
  return {Sum(Least, Other.Least, -Far), Sum(Most, Other.Most, Far)};
}

Interval Interval::operator*(const Interval &Other) const {
  Interval Result{Far, -Far};
  for (int64_t A : {Least, Most})
    for (int64_t B : {Other.Least, Other.Most}) {
      int64_t Product = 0;
      if (llvm::MulOverflow(A, B, Product))
        Product = (A < 0) == (B < 0) ? Far : -Far;
      Result = {std::min(Result.Least, bounded(Product)),
                std::max(Result.Most, bounded(Product))};
    }
  return Result;
}

int64_t IntegerType::wrap(int64_t Number) const {
  return IsSigned ? llvm::SignExtend64(Number, Bits)
                  : Number & llvm::maskTrailingOnes<uint64_t>(Bits);
}

Interval IntegerType::range() const {
  if (Bits == 64)
    return {IsSigned ? -Interval::Far : 0, Interval::Far};
  return IsSigned ? Interval{llvm::minIntN(Bits), llvm::maxIntN(Bits)}
                  : Interval{0, static_cast<int64_t>(llvm::maxUIntN(Bits))};
}

ArrayRef<uint16_t> ThreadTerm::order() const {
  if (Order.empty()) {
    Order.resize(Values.size());
    std::iota(Order.begin(), Order.end(), 0);
    llvm::sort(Order, [&](uint16_t A, uint16_t B) {
      return std::tie(Values[A], A) < std::tie(Values[B], B);
    });
  }
  return Order;
}

/// What is undefined gives zero: it happens in threads that a branch keeps out.
static int64_t apply(BinaryOperator Operator, int64_t A, int64_t B,
                     IntegerType Type) {
  A = Type.wrap(A);
  B = Type.wrap(B);
  uint64_t X = A, Y = B;
  bool IsSigned = Type.IsSigned;
  using enum BinaryOperator;
  switch (Operator) {
  case Add:
    return Type.wrap(X + Y);
  case Subtract:
    return Type.wrap(X - Y);
  case Multiply:
    return Type.wrap(X * Y);
  case Divide:
  case Remainder:
    if (B == 0 || (A == INT64_MIN && B == -1))
      return 0;
    if (Operator == Divide)
      return IsSigned ? A / B : X / Y;
    return IsSigned ? A % B : X % Y;
  case ShiftLeft:
    return Y < Type.Bits ? Type.wrap(X << Y) : 0;
  case ShiftRight:
    return Y >= Type.Bits ? 0 : IsSigned ? A >> Y : X >> Y;
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case Equal:
    return A == B;
  case NotEqual:
    return A != B;
  case Less:
    return IsSigned ? A < B : X < Y;
  case LessOrEqual:
    return IsSigned ? A <= B : X <= Y;
  default:
    llvm_unreachable("only models have the other operators");
  }
}

template <class F> Exact ThreadTerms::tabulate(F ValueIn) {
  int64_t First = ValueIn(0), Bits = 0;
  ThreadTerm New{std::vector<int64_t>(Count), {0, 0}};
  for (ThreadId Thread = 1; Thread != Count; ++Thread) {
    int64_t Value = static_cast<uint64_t>(ValueIn(Thread)) - First;
    Bits |= New.Values[Thread] = Value;
    New.Range = {std::min(New.Range.Least, Value),
                 std::max(New.Range.Most, Value)};
  }
  if (Bits == 0)
    return {First};
  New.Zeros = llvm::countr_zero(static_cast<uint64_t>(Bits));
  StringRef Bytes(reinterpret_cast<const char *>(New.Values.data()),
                  Count * sizeof(int64_t));
  // The top values are DenseMap's own.
  const ThreadTerm *&Known = ByHash[llvm::xxh3_64bits(Bytes) >> 1];
  if (!Known)
    Known = &Terms.emplace_back(std::move(New));
  return {First, Known};
}

template <class F>
Exact ThreadTerms::recall(uint64_t How, Exact A, Exact B, F ValueIn) {
  auto [It, IsNew] =
      Results.try_emplace({How, A.Term, A.Constant, B.Term, B.Constant});
  if (IsNew)
    It->second = tabulate(ValueIn);
  return It->second;
}

ThreadTerms::ThreadTerms(BlockShape Shape)
    : Shape(Shape), Count(Shape[0] * Shape[1] * Shape[2]) {
  All = keep(where([](ThreadId) { return true; }));
  None = keep({});
  Rank = tabulate([](ThreadId Thread) { return Thread; });
  for (unsigned Axis = 0, Stride = 1; Axis != 3; Stride *= Shape[Axis++])
    Indices[Axis] = tabulate(
        [&](ThreadId Thread) { return Thread / Stride % Shape[Axis]; });
}

Exact ThreadTerms::add(Exact A, Exact B, int64_t Factor) {
  uint64_t Times = Factor;
  Exact Sum{0, A.Term ? A.Term : B.Term};
  if (B.Term && (A.Term || Factor != 1))
    Sum = recall(0, {0, A.Term}, {Factor, B.Term}, [&](ThreadId Thread) {
      return Exact{0, A.Term}.in(Thread) + Times * B.Term->Values[Thread];
    });
  Sum.Constant = A.Constant + Times * B.Constant;
  return Sum;
}

Exact ThreadTerms::wrap(Exact A, IntegerType Type) {
  if (!A.Term)
    return {Type.wrap(A.Constant)};
  if (Type.Bits == 64 || Type.range().contains(A.range()))
    return A;
  return compute(BinaryOperator::Or, A, {}, Type);
}

Exact ThreadTerms::compute(BinaryOperator Operator, Exact A, Exact B,
                           IntegerType Type) {
  using enum BinaryOperator;
  if (!A.Term && !B.Term)
    return {apply(Operator, A.Constant, B.Constant, Type)};
  if (Operator == Add || Operator == Subtract)
    return wrap(add(A, B, Operator == Add ? 1 : -1), Type);
  if (Operator == Multiply && !(A.Term && B.Term))
    return wrap(A.Term ? add({}, A, B.Constant) : add({}, B, A.Constant), Type);
  Interval Left = A.range(), Right = B.range();
  if (Operator >= Equal && Type.range().contains(Left) &&
      Type.range().contains(Right) &&
      (Left.Most < Right.Least || Right.Most < Left.Least))
    return {apply(Operator, A.Constant, B.Constant, Type)};
  // It is odd, and so is neither add()'s nor the address of a mask.
  uint64_t How =
      Type.Bits << 8 | static_cast<int>(Operator) << 2 | Type.IsSigned << 1 | 1;
  return recall(How, A, B, [&](ThreadId Thread) {
    return apply(Operator, A.in(Thread), B.in(Thread), Type);
  });
}

Exact ThreadTerms::blend(const ThreadMask *Threads, Exact A, Exact B) {
  Exact Excess = add(A, B, -1);
  return add(B, recall(reinterpret_cast<uintptr_t>(Threads), Excess, {},
                       [&](ThreadId Thread) {
                         return (*Threads)[Thread] ? Excess.in(Thread) : 0;
                       }));
}

const ThreadMask *ThreadTerms::whereNotZero(Exact A) {
  if (!A.Term)
    return A.Constant != 0 ? All : None;
  const ThreadMask *&Known = NotZero[{A.Term, A.Constant}];
  if (!Known)
    Known = keep(where([&](ThreadId Thread) { return A.in(Thread) != 0; }));
  return Known;
}

ThreadMask ThreadTerms::where(function_ref<bool(ThreadId)> Holds) const {
  ThreadMask Threads;
  for (ThreadId Thread = 0; Thread != Count; ++Thread)
    Threads[Thread] = Holds(Thread);
  return Threads;
}

} // namespace culint
