// Numbers that are known only as expressions of free variables.
//
// A term stands for a mathematical integer, and wraps only where it says so.
// Sums and products are kept as polynomials in a normal form, and terms are
// interned, so `4 * (n + 1)` and `n * 4 + 4` are one object.

#ifndef CULINT_SYMBOLIC_TERM_H
#define CULINT_SYMBOLIC_TERM_H

#include "Symbolic/Bounds.h"
#include "Symbolic/Cause.h"

namespace culint {

struct Term;

/// How a value in a kernel may differ from one thread to another, as flags.
enum Variance : uint8_t {
  ByThread = 1,
  ByBlock = 2,
  /// It comes of data that each thread reads at an address of its own.
  ByData = 4,
  /// Whether it differs is not known, as for the result of a shuffle.
  Unclear = 8,
  /// It is an atomic operation's result or a volatile flag: a way to wait.
  Polled = 16,
};

struct FreeVariable {
  /// Says whether a witness may choose it.
  enum class Kind : uint8_t {
    /// What the program is given: an argument, a size in a file, a property of
    /// the device.
    Input,
    /// Of a thread or a block; and the number of a loop's iteration. These may
    /// be chosen within their launch or loop.
    Coordinate,
    Iteration,
    /// It may decide a branch, but no address.
    Data,
    /// Never chosen.
    Unknown,
  };

  Kind K = Kind::Unknown;
  /// Of an input that is no integer.
  bool IsPointer = false;
  ScalarType Float;
  /// What a finding calls it. An input takes the name of its first variable.
  mutable Name Spelling;
  /// The value of an input when the program is run with no arguments, on a
  /// common GPU.
  std::optional<int64_t> Usual;
  Cause Why;
  /// For an iteration: what holds if the loop gets that far. It is set once the
  /// loop has been walked.
  mutable const Term *Constraint = nullptr;
  /// Data or an unknown may end that loop, so only iteration 0 is sure to run.
  mutable bool MayEndEarly = false;
  /// The term that it stands in for, since that is too large.
  const Term *Unabridged = nullptr;
  /// For an iteration: the first block of its loop.
  const void *LoopHead = nullptr;
  /// It is a dimension of a tensor that the code has not asked for,
  /// and so may not have. It is taken to be 1.
  mutable bool IsImplied = false;
  /// It is a dimension of a tensor, other than the first.
  bool IsInnerDimension = false;
  /// It would be an input, but a loop reads it anew in each iteration.
  bool IsReadAgain = false;
  /// The memory that the code which made it was given.
  ArrayRef<const void *> Inspected;
  /// The numbers that this code was given, as far as they may be above 1. It
  /// may be a test of those.
  ArrayRef<const Term *> Arguments;
  uint8_t Varies = 0;
  /// In a kernel: it may differ between two threads in which this does, such as
  /// the offset that it is read from. Null if nothing is known of that.
  mutable const Term *Source = nullptr;
  /// And it is the same in two threads in which Source is.
  bool IsFunctionOfSource = false;
  /// For a local that a loop changes: what it is while that loop's Counter is
  /// 0.
  mutable const Term *First = nullptr, *Counter = nullptr;
  /// The WarpCall that it is the result of, if its use is worth an event.
  const void *Shuffled = nullptr;
  /// For a member of a caller's object: the input that points to that.
  const Term *Owner = nullptr;
  /// For such a pointer: the first variable that has held it.
  mutable Name Alias;
};

struct Term {
  enum class Kind : uint8_t {
    Constant,
    Variable,
    /// Number plus each operand times its factor. No operand is a sum.
    Sum,
    /// Of two or more operands, none of them a sum or a product.
    Product,
    /// Operator on two operands: integers, or floats of Type if that is set.
    Operation,
    /// The operand modulo the width of Type.
    Wrap,
    /// From Source to Type, one of which is a float.
    Convert,
    /// The second operand if the first is 1, and else the third.
    Select,
    // The rest are truths, which are 0 or 1.
    /// The first operand lies between the other two, which are constants.
    Within,
    All,
    Not,
  };

  Kind K = Kind::Constant;
  BinaryOperator Operator = BinaryOperator::Add;
  ScalarType Type, Source;
  /// A bit for each FreeVariable::Kind in it.
  uint8_t Kinds = 0;
  /// The Variance of its variables.
  uint8_t Varies = 0;
  /// It grows with a variable that has no useful bound, as a size does.
  bool IsOpenEnded = false;
  /// Counts up as terms are made, and orders operands.
  uint32_t Id = 0;
  /// The Id of its latest variable.
  uint32_t Newest = 0;
  /// Its nodes, counted as a tree.
  uint32_t Size = 1;
  uint32_t Hash = 0;
  /// Terms whose masks do not meet share no variable.
  uint64_t Mask = 0;
  ArrayRef<const Term *> Operands;
  union {
    const int64_t *Factors = nullptr;
    const FreeVariable *Variable;
  };
  Wide Number = 0;
  /// Holds for all values of its variables.
  Bounds Range;

  bool is(Kind Wanted) const { return K == Wanted; }
  bool is(BinaryOperator Wanted) const {
    return K == Kind::Operation && Operator == Wanted && !Type;
  }
  bool isConstant() const { return K == Kind::Constant; }
  bool equals(Wide Value) const { return isConstant() && Number == Value; }
  bool isTruth() const { return K >= Kind::Within; }
  bool has(FreeVariable::Kind Wanted) const {
    return (Kinds >> static_cast<unsigned>(Wanted) & 1) != 0;
  }
  bool varies(unsigned Flags) const { return (Varies & Flags) != 0; }
  /// Whether a witness could not give it a value.
  bool hasOpaque() const {
    return has(FreeVariable::Kind::Data) || has(FreeVariable::Kind::Unknown);
  }
  /// For Within.
  Bounds limits() const { return {Operands[1]->Number, Operands[2]->Number}; }
};

/// The bounds of \p T, given those of its operands. They are one number if each
/// operand's are, so this is also how a term is evaluated.
Bounds combineBounds(const Term &T,
                     function_ref<Bounds(const Term *)> OfOperand);

/// Adds the variables of \p T that \p Into lacks.
void collectVariables(const Term *T, llvm::SmallVectorImpl<const Term *> &Into);
bool mentions(const Term *T, const Term *Variable);
/// The first variable of \p T that \p Matches; null if there is none.
const Term *findVariable(const Term *T,
                         function_ref<bool(const Term &)> Matches);

raw_ostream &operator<<(raw_ostream &OS, const Term &T);

} // namespace culint

#endif
