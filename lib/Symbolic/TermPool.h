#ifndef CULINT_SYMBOLIC_TERMPOOL_H
#define CULINT_SYMBOLIC_TERMPOOL_H

#include "Symbolic/Term.h"

#include "llvm/Support/Allocator.h"

namespace culint {

/// Constant plus each monomial times its factor: a term, opened up.
struct Polynomial {
  struct Addend {
    const Term *Monomial;
    Wide Factor;
  };

  Polynomial() = default;
  explicit Polynomial(const Term *T) { add(T, 1); }

  void add(const Term *T, Wide Factor);

  /// In the order of their Ids, and none with a factor of zero.
  SmallVector<Addend, 6> Addends;
  Wide Constant = 0;
  /// A factor has grown past 64 bits, so the rest means nothing.
  bool HasOverflowed = false;
};

/// The factors of \p Monomial: its operands if it is a product, or else itself.
inline ArrayRef<const Term *> factorsOf(const Term *const &Monomial) {
  return Monomial->is(Term::Kind::Product) ? Monomial->Operands
                                           : ArrayRef(Monomial);
}

/// Makes, simplifies and owns terms. A term that would be too large to be of
/// use becomes a new unknown with the same range.
class TermPool {
public:
  TermPool();
  TermPool(const TermPool &) = delete;

  const Term *constant(Wide Number);
  const Term *variable(const FreeVariable &Is, Bounds Range);
  const Term *unknown(const Cause &Why, Bounds Range) {
    return variable({.Why = Why}, Range);
  }

  // Simplify.cpp
  const Term *sum(const Polynomial &P);
  const Term *add(const Term *A, const Term *B, Wide FactorOfB = 1);
  const Term *add(const Term *A, Wide Number) {
    return add(A, constant(Number));
  }
  const Term *subtract(const Term *A, const Term *B) { return add(A, B, -1); }
  const Term *scale(const Term *A, Wide Factor) { return add(Zero, A, Factor); }
  const Term *multiply(const Term *A, const Term *B);
  /// Any operator on the integers, without wrapping.
  const Term *apply(BinaryOperator Operator, const Term *A, const Term *B);
  const Term *applyToFloats(BinaryOperator Operator, ScalarType Type,
                            const Term *A, const Term *B);
  const Term *wrap(const Term *A, ScalarType Type);
  const Term *convert(const Term *A, ScalarType From, ScalarType To);
  /// \p A divided by the monomial or constant \p By, if that leaves nothing.
  const Term *divideExactly(const Term *A, const Term *By);

  // Truths.cpp
  const Term *select(const Term *If, const Term *Then, const Term *Else);
  const Term *within(const Term *A, Bounds Limits);
  const Term *equal(const Term *A, const Term *B) {
    return within(subtract(A, B), Bounds::exactly(0));
  }
  const Term *less(const Term *A, const Term *B) {
    return within(subtract(B, A), Bounds::atLeast(1));
  }
  const Term *lessOrEqual(const Term *A, const Term *B) {
    return within(subtract(B, A), Bounds::atLeast(0));
  }
  /// That \p A is not zero.
  const Term *truthOf(const Term *A);
  const Term *negate(const Term *Truth);
  const Term *all(ArrayRef<const Term *> Truths);
  const Term *either(const Term *A, const Term *B) {
    return negate(all({negate(A), negate(B)}));
  }
  /// \p A as Base * Factor + Offset. Base has no constant, its factors have no
  /// common divisor, and its last is positive.
  struct Linear {
    const Term *Base;
    Wide Factor, Offset;
  };
  Linear linearise(const Term *A);

  /// \p T with each part replaced for which \p Replace gives a term, and each
  /// that it returns as it is left alone. It is asked from the top down.
  const Term *rewrite(const Term *T,
                      function_ref<const Term *(const Term *)> Replace);
  const Term *substitute(const Term *T, const Term *Variable, const Term *By);
  /// \p T as it is for numbers that no type is too narrow for.
  const Term *withoutWraps(const Term *T);

  /// A term with a higher Id than this is made from now on.
  uint32_t lastId() const { return LastId; }

  template <class T> T *keep(const T &Plain) { return new (Arena) T(Plain); }
  template <class T> ArrayRef<T> keepAll(ArrayRef<T> Plain) {
    return Plain.copy(Arena);
  }

  const Term *Zero = nullptr, *One = nullptr;
  /// A kernel is being walked, so a new unknown may differ by thread.
  bool IsInKernel = false;
  /// Counts the work on terms and on the memory that holds them, for budgets.
  /// An instruction that makes no term takes about as long as 8 of these.
  int64_t Effort = 0;

private:
  struct Interning : llvm::DenseMapInfo<const Term *> {
    static unsigned getHashValue(const Term *T) { return T->Hash; }
    static bool isEqual(const Term *A, const Term *B);
  };

  /// \p Shape need have only its kind, its types and its operands.
  const Term *make(Term Shape);
  const Term *operation(BinaryOperator Operator, const Term *A, const Term *B);
  const Term *multiplyMonomials(const Term *A, const Term *B);
  const Term *divide(BinaryOperator Operator, const Term *A, const Term *B);
  const Term *mask(const Term *A, const Term *B);
  const Term *roundQuotient(const Term *Float);
  const Term *rebuild(const Term &T, ArrayRef<const Term *> Operands);

  static constexpr int SmallConstants = 1088, LeastSmall = -32;

  llvm::BumpPtrAllocator Arena;
  DenseSet<const Term *, Interning> Interned;
  std::array<const Term *, SmallConstants> Small = {};
  uint32_t LastId = 0;
  unsigned VariableCount = 0;
};

} // namespace culint

#endif
