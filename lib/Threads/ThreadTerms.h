// Numbers that depend on threadIdx alone. Each is held as its value in every
// thread of one block, so `threadIdx.x % 32` is as exact as `4 * threadIdx.x`.

#ifndef CULINT_THREADS_THREADTERMS_H
#define CULINT_THREADS_THREADTERMS_H

#include "IR/IR.h"

#include <bitset>
#include <deque>
#include <unordered_set>

namespace culint {

/// A thread's rank in its block. Each WarpSize in a row are one warp.
using ThreadId = unsigned;
inline constexpr unsigned WarpSize = 32, MostThreadsInBlock = 1024;
using ThreadMask = std::bitset<MostThreadsInBlock>;
using BlockShape = std::array<unsigned, 3>;

/// Both ends belong to it. Arithmetic stops at Far, which stands for no bound.
struct Interval {
  static constexpr int64_t Far = int64_t{1} << 61;
  int64_t Least = -Far, Most = Far;

  Interval operator+(const Interval &Other) const;
  Interval operator*(const Interval &Other) const;
  bool contains(const Interval &Other) const {
    return Least <= Other.Least && Other.Most <= Most;
  }
};

/// An operation of the IR, or the wrapping of a conversion.
struct IntegerType {
  unsigned Bits = 64;
  bool IsSigned = true;

  static IntegerType of(const Instruction &I) {
    return {I.Type.integerBits(), I.isSigned()};
  }
  int64_t wrap(int64_t Number) const;
  Interval range() const;
};

/// It is zero in thread 0, and is never zero in all.
struct ThreadTerm {
  std::vector<int64_t> Values;
  Interval Range;
  /// How many low bits are zero in every thread.
  unsigned Zeros = 0;

  /// The threads, by their values.
  ArrayRef<uint16_t> order() const;
  mutable std::vector<uint16_t> Order;
};

/// A number that is known in every thread.
struct Exact {
  int64_t Constant = 0;
  const ThreadTerm *Term = nullptr;

  int64_t in(ThreadId Thread) const {
    return static_cast<uint64_t>(Constant) + (Term ? Term->Values[Thread] : 0);
  }
  Interval range() const {
    Interval Alone{Constant, Constant};
    return Term ? Term->Range + Alone : Alone;
  }
  bool operator==(const Exact &) const = default;
};

/// Owns the terms and masks of one shape of block. Equal ones are the same
/// object and each result is remembered, so few operations visit the threads.
class ThreadTerms {
public:
  explicit ThreadTerms(BlockShape Shape);

  Exact index(unsigned Axis) const { return Indices[Axis]; }
  Exact rank() const { return Rank; }

  /// \p A plus \p B times \p Factor, in 64 bits.
  Exact add(Exact A, Exact B, int64_t Factor = 1);
  Exact wrap(Exact A, IntegerType Type);
  Exact compute(BinaryOperator Operator, Exact A, Exact B, IntegerType Type);
  /// \p A in \p Threads, and \p B in the others.
  Exact blend(const ThreadMask *Threads, Exact A, Exact B);

  const ThreadMask *keep(const ThreadMask &Threads) {
    return &*Masks.insert(Threads).first;
  }
  const ThreadMask *whereNotZero(Exact A);
  ThreadMask where(function_ref<bool(ThreadId)> Holds) const;

  size_t bytes() const { return Terms.size() * Count * sizeof(int64_t); }

  const BlockShape Shape;
  const unsigned Count;
  const ThreadMask *All = nullptr, *None = nullptr;

private:
  template <class F> Exact tabulate(F ValueIn);
  template <class F> Exact recall(uint64_t How, Exact A, Exact B, F ValueIn);

  std::array<Exact, 3> Indices;
  Exact Rank;
  std::deque<ThreadTerm> Terms;
  DenseMap<uint64_t, const ThreadTerm *> ByHash;
  DenseMap<std::tuple<uint64_t, const ThreadTerm *, int64_t, const ThreadTerm *,
                      int64_t>,
           Exact>
      Results;
  std::unordered_set<ThreadMask> Masks;
  DenseMap<std::pair<const ThreadTerm *, int64_t>, const ThreadMask *> NotZero;
};

} // namespace culint

#endif
