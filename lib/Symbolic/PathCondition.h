// What the branches on the way to a point say. After `if (n > 8)` the path
// knows that `n > 8`, so a later branch on `n < 4` is not taken.

#ifndef CULINT_SYMBOLIC_PATHCONDITION_H
#define CULINT_SYMBOLIC_PATHCONDITION_H

#include "Symbolic/TermPool.h"

namespace culint {

struct Derivation;
struct Instruction;

/// One truth in a path condition, and with Previous all of those before it.
struct Assumption {
  enum class Kind : uint8_t {
    /// The code goes on another way if it does not hold.
    Branch,
    /// The code gives up if it does not hold: it exits, traps or returns.
    Check,
    /// It holds by how a launch or a loop runs.
    Given,
  };

  const Term *Holds = nullptr;
  Kind K = Kind::Branch;
  bool IsOnDevice = false;
  /// The code could go on without it: it is no loop's test, and the other side
  /// does not end the program.
  bool MayGuard = true;
  /// Of the call that branches.
  uint16_t Depth = 0;
  /// Stands for the branch in the source, with the way that it went.
  const void *Edge = nullptr;
  /// What gives that branch its condition, and whether this is its true side.
  const Instruction *Test = nullptr;
  bool IsTrueSide = false;
  bool ComparesWithLiteral = false;
  /// Of the numbers that the branch compares.
  const Derivation *Derived = nullptr;
  /// The coordinate or iteration that may be chosen from here on, if any.
  const Term *Introduces = nullptr;

  // The solver sets the rest.
  const Assumption *Previous = nullptr;
  /// The nearest earlier one that is a disjunction.
  const Assumption *PreviousChoice = nullptr;
  uint32_t Length = 0;
  /// No term with a higher Id had been made when this was assumed.
  uint32_t LastId = 0;
  /// Of this and all before it.
  uint64_t Mask = 0;
};

/// The latest assumption; null where nothing is assumed.
using PathCondition = const Assumption *;

inline uint32_t lengthOf(PathCondition Path) { return Path ? Path->Length : 0; }

/// The assumptions of \p Path that come after its first \p Skipped, latest
/// first.
SmallVector<const Assumption *, 8> assumptionsOf(PathCondition Path,
                                                 uint32_t Skipped = 0);
PathCondition commonPrefix(PathCondition A, PathCondition B);

/// Answers quickly what follows from a path condition, by bounds alone. It is
/// asked at every branch, so it would rather not know than take long.
class PathSolver {
public:
  explicit PathSolver(TermPool &Terms) : Terms(Terms) {}

  /// None if the two contradict each other.
  std::optional<PathCondition> assume(PathCondition Path, Assumption New);
  /// None if \p Truth may go either way.
  std::optional<bool> decide(PathCondition Path, const Term *Truth);
  Bounds boundsOf(PathCondition Path, const Term *T, unsigned Depth = 0);
  /// \p T without the choices that \p Path has settled.
  const Term *simplify(PathCondition Path, const Term *T);
  /// \p Path with \p By for \p Variable; none if no run takes it then.
  std::optional<PathCondition> substitute(PathCondition Path,
                                          const Term *Variable, const Term *By);

  struct Joined {
    PathCondition Path;
    /// Holds on the first of the two paths, and not on the second.
    const Term *IsFirst;
  };
  Joined join(PathCondition First, PathCondition Second);

  /// \p T as a value of \p Type. Sizes that would overflow are the business of
  /// `index-overflow`, so a term that grows with an input is taken not to. So
  /// is one that \p IsSignedResult, whose overflow would be undefined.
  const Term *fit(PathCondition Path, const Term *T, ScalarType Type,
                  bool IsSignedResult = false);
  /// The IR's Binary instruction.
  const Term *compute(PathCondition Path, BinaryOperator Operator,
                      ScalarType Type, const Term *A, const Term *B);

  TermPool &Terms;

private:
  PathCondition append(PathCondition Path, Assumption New);
  /// What \p Path says of \p Base itself, on top of \p Known.
  Bounds lookUp(PathCondition Path, const Term *Base, Bounds Known);
};

} // namespace culint

#endif
