#ifndef CULINT_KERNEL_PROVER_H
#define CULINT_KERNEL_PROVER_H

#include "Symbolic/Search.h"

namespace culint {

/// Shows that a polynomial is not negative on a path, by substitution: with
/// `row <= M - 1` and `k <= K - 1`, `M * K - 1 - (row * K + k)` comes to zero.
///
/// It takes sizes not to be negative, and nothing to overflow 32 bits. It is no
/// decision procedure: what it cannot prove is left to the search.
class Prover {
public:
  /// The variables of \p Extent count as sizes. \p Also holds, unless it is
  /// null.
  Prover(PathSolver &Solver, PathCondition Path, const Term *Also,
         const Term *Extent);

  bool isNotNegative(const Term *T);

private:
  /// Without wraps, and with each number that is known to be a multiple as one.
  const Term *plain(const Term *T);
  void noteMultiple(const Term *Truth);
  void noteVariables(const Term *T);
  void addFacts(const Term *Truth);

  bool prove(const Term *Goal);
  /// Takes \p Atom out of \p Goal by way of \p Fact, and goes on.
  bool eliminate(const Term *Goal, const Term *Atom, const Term *Fact);
  bool proveByCases(const Term *Goal, const Term *Atom);
  /// What holds of \p Atom by its meaning and its range.
  SmallVector<const Term *> definitionOf(const Term *Atom);

  PathSolver &Solver;
  TermPool &Terms;
  PathCondition Path;
  const Term *Extent;
  /// Each is not negative. Those in use on the way to the current goal.
  SmallVector<const Term *, 16> Facts, InUse;
  SmallVector<std::pair<const Term *, const Term *>, 2> Multiples;
  Box Ranges;
  int StepsLeft = 0;
};

/// The comparison in a kernel that would keep each of \p Margins from being
/// negative if it let one value less through; null if there is none.
const Instruction *findGuardOffByOne(PathSolver &Solver, PathCondition Path,
                                     ArrayRef<const Term *> Margins,
                                     const Term *Extent);

} // namespace culint

#endif
