// Which threads of a block come to a point, where that depends on conditions
// that the analysis cannot decide.

#ifndef CULINT_THREADS_PRESENCE_H
#define CULINT_THREADS_PRESENCE_H

#include "Threads/Forms.h"

namespace culint {

struct Condition {
  enum class Kind : uint8_t {
    /// Scale * Uniform + Rest is compared with zero.
    Affine,
    /// Rest.Term is that of the Form.
    Data,
    Opaque,
  };
  Kind K = Kind::Opaque;
  /// Whether it is `== 0`, which may pick out one thread, or else `< 0`.
  bool IsEquality = false;
  /// Its Divisor is 1, and Scale is positive.
  const UniformSum *Uniform = nullptr;
  int64_t Scale = 1;
  Exact Rest;
  unsigned Number = 0;

  bool isUniform() const { return K == Kind::Affine && !Rest.Term; }
};

/// A decision diagram, with the newest condition on top and sets of threads as
/// its leaves. Each thread takes its own way down. Equal ones are the same
/// object, so the two sides of a branch unite to what came before it.
struct Presence {
  /// Null in a leaf.
  const Condition *If = nullptr;
  const Presence *Then = nullptr, *Else = nullptr;
  /// All that may be present.
  const ThreadMask *Threads = nullptr;
  /// The whole block is present, or none of it.
  bool IsUniform = false;
};

class Presences {
public:
  explicit Presences(Forms &Numbers);

  const Presence *of(const ThreadMask *Threads);
  const Presence *of(const ThreadMask &Threads) {
    return of(Numbers.Terms.keep(Threads));
  }
  const Presence *both(const Presence *A, const Presence *B) {
    return combine(Operation::Both, A, B);
  }
  const Presence *either(const Presence *A, const Presence *B) {
    return combine(Operation::Either, A, B);
  }
  const Presence *without(const Presence *A, const Presence *B) {
    return combine(Operation::Without, A, B);
  }
  /// The whole block, in the cases in which some thread may be in \p A.
  const Presence *whenAnyIn(const Presence *A);

  /// Where \p Difference is zero, or else where it is negative.
  const Presence *compare(const Form &Difference, bool IsEquality);
  const Presence *whereNotZero(const Form &Value);

  size_t size() const { return Results.size(); }

  Forms &Numbers;
  const Presence *All = nullptr, *None = nullptr;

private:
  enum class Operation : uint8_t { Both, Either, Without, WhenAny };

  const Presence *combine(Operation How, const Presence *A, const Presence *B);
  const Presence *choose(const Condition *If, const Presence *Then,
                         const Presence *Else);
  const Presence *test(Condition New);

  llvm::BumpPtrAllocator Arena;
  unsigned ConditionCount = 0;
  DenseMap<std::tuple<const UniformSum *, int64_t, const ThreadTerm *, int64_t>,
           const Presence *>
      Tests;
  DenseMap<const ThreadMask *, const Presence *> Leaves;
  DenseMap<std::tuple<const Condition *, const Presence *, const Presence *>,
           const Presence *>
      Nodes;
  DenseMap<std::tuple<Operation, const Presence *, const Presence *>,
           const Presence *>
      Results;
};

/// The conditions that a proof may rest on. Each takes in those before it.
enum class Trust : uint8_t {
  /// Those of the whole block, and limits on an index in the grid.
  Grid,
  /// Limits such as `threadIdx.x < n`, where n may be small by design.
  Limits,
  /// Any `<`.
  Orderings,
  /// Any test of data that a thread reads for itself.
  Data,
  Anything,
};

struct Claim {
  ThreadId Thread;
  const Presence *In;
  Trust Given;
};

/// Whether one block, with one set of inputs, can make all \p Claims true.
/// Different sums of unknowns are taken to be independent, and an opaque
/// condition to be the same in all threads. False if it takes long to tell.
bool canHold(ArrayRef<Claim> Claims);

/// The first of \p Among that can be in \p In.
std::optional<ThreadId> findThread(const Presence *In, const ThreadMask &Among,
                                   Trust Given);

} // namespace culint

#endif
