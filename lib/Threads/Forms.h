// What the thread analysis knows about one scalar in all threads of a block.

#ifndef CULINT_THREADS_FORMS_H
#define CULINT_THREADS_FORMS_H

#include "Threads/ThreadTerms.h"

#include "llvm/Support/Allocator.h"

namespace culint {

struct Presence;

/// A sum of multiples of numbers that are not known, but are the same in the
/// whole block: `blockIdx.x`, an argument, or the product of those two.
struct UniformSum {
  /// The number of each unknown, and then its factor; in order.
  ArrayRef<int64_t> Terms;
  Interval Range;
  /// Of all factors, with the sign of the first.
  int64_t Divisor = 1;
  /// Some unknown comes of blockIdx or gridDim.
  bool HasIndex = false;
  /// A launch that was seen gives it both ends of its range.
  bool IsAttained = false;
  /// If it is what is left when Dividend is divided by Modulus.
  const UniformSum *Dividend = nullptr;
  int64_t Modulus = 0;
};

/// A variable, an allocation or a function; zero for none.
using ObjectId = uint32_t;

struct Form {
  enum class Kind : uint8_t {
    /// Nothing has been stored yet. It gives way to any other value.
    Unset,
    /// Base + Known + Uniform.
    Affine,
    /// 1 in the threads of Holds, and 0 in the others.
    Truth,
    /// A number that the IR leaves out, such as `0.5f`.
    Literal,
    /// It comes of memory that each thread reads at its own address, of which
    /// Known.Term is the part that depends on the thread.
    Data,
    /// Whether it depends on the thread is not known.
    Opaque,
  };

  /// For Data and Opaque, Known.Constant has the lowest KnownBits bits.
  Exact Known;
  union {
    const UniformSum *Uniform = nullptr;
    const Presence *Holds;
  };
  ObjectId Base = 0;
  Kind K = Kind::Opaque;
  uint8_t KnownBits = 0;
  /// If not zero, which of the run's Origins it comes of.
  uint16_t Origin = 0;

  static Form of(Kind K) {
    Form F;
    F.K = K;
    return F;
  }
  static Form exact(Exact Known, const UniformSum *Uniform = nullptr) {
    Form F = of(Kind::Affine);
    F.Known = Known;
    F.Uniform = Uniform;
    return F;
  }
  static Form constant(int64_t Number) { return exact({Number}); }
  static Form address(ObjectId Base) {
    Form F = constant(0);
    F.Base = Base;
    return F;
  }
  static Form data(const ThreadTerm *Source) {
    Form F = of(Kind::Data);
    F.Known.Term = Source;
    return F;
  }

  bool is(Kind Wanted) const { return K == Wanted; }
  bool isUniform() const { return is(Kind::Affine) && !Known.Term; }
  /// Whether its offset from Base is known in every thread.
  bool hasExactOffset() const { return is(Kind::Affine) && !Uniform; }
  bool isExact() const { return hasExactOffset() && !Base; }
  bool isConstant() const { return isExact() && !Known.Term; }
  bool dependsOnIndex() const {
    return is(Kind::Affine) && (Known.Term || (Uniform && Uniform->HasIndex));
  }
  Interval range() const;

  Form plus(int64_t Number) const;
  /// Keeps only Base and the low bits that are the same in all threads.
  Form blurred() const;

  /// Origins do not count.
  bool operator==(const Form &Other) const {
    return K == Other.K && Known == Other.Known && Base == Other.Base &&
           KnownBits == Other.KnownBits &&
           (is(Kind::Truth) ? Holds == Other.Holds : Uniform == Other.Uniform);
  }
};

/// The arithmetic of forms, for one run. None that it is given may be a Truth.
/// What is not exact is taken not to wrap.
/// An operation that is not modelled.
struct Derivation {
  enum Kind : uint8_t {
    Other,
    /// Detail is the BinaryOperator.
    OnIntegers,
    OnFloats,
    /// Detail tells the minimum from the maximum.
    Extreme,
    /// Detail is the width and the sign.
    Narrowing,
    InexactConversion,
    /// Detail is the size: of what is loaded, or of a part of a larger value.
    Load,
    Part,
  };
  Kind K = Other;
  uint32_t Detail = 0;
};

class Forms {
public:
  explicit Forms(ThreadTerms &Terms) : Terms(Terms) {}

  /// A new number that is the same in the whole block.
  Form unknown(Interval Range = {}, bool IsIndex = false,
               bool IsAttained = false);
  /// The result of the operation \p How, which is not modelled, on \p A and
  /// \p B. If they are uniform, it is the same unknown each time.
  Form derived(Derivation How, const Form &A, const Form &B,
               Interval Range = {});

  /// \p A plus \p B times \p Factor.
  Form add(const Form &A, const Form &B, int64_t Factor = 1);
  /// Not for comparisons, unless both are exact.
  Form compute(BinaryOperator Operator, Form A, Form B, IntegerType Type);
  Form convert(const Form &A, IntegerType Type);
  const UniformSum *divide(const UniformSum *Sum, int64_t Divisor);

  ThreadTerms &Terms;

private:
  const UniformSum *keep(ArrayRef<int64_t> Summed);
  const UniformSum *addSums(const UniformSum *A, const UniformSum *B,
                            int64_t Factor);
  std::optional<Form> splitByConstant(BinaryOperator Operator, const Form &A,
                                      int64_t Constant);

  llvm::BumpPtrAllocator Arena;
  /// Each unknown alone, by its number.
  std::vector<UniformSum *> Unknowns;
  DenseMap<ArrayRef<int64_t>, const UniformSum *> Sums;
  DenseMap<std::tuple<uint64_t, const UniformSum *, int64_t, const UniformSum *,
                      int64_t>,
           const UniformSum *>
      Derived;
};

} // namespace culint

#endif
