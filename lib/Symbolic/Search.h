// The search for values of the free variables under which some truths hold.
//
// It narrows each variable's interval for as long as half of it can be ruled
// out, and then tries the lower half first, so small witnesses come first.

#ifndef CULINT_SYMBOLIC_SEARCH_H
#define CULINT_SYMBOLIC_SEARCH_H

#include "Symbolic/Box.h"
#include "Symbolic/PathCondition.h"

namespace culint {

Bounds evaluate(const Term *T, const Box &Values);

struct Query {
  /// Adds what \p Path assumes. A truth with data or unknowns in it only has to
  /// be possible.
  /// Its coordinates and iterations may be chosen, or those that \p MayChoose.
  void addPath(PathCondition Path,
               function_ref<bool(const Assumption &)> MayChoose = nullptr);
  void add(const Term *Truth);
  /// Lets each input in the truths be chosen: a size from 1 up, and a flag or a
  /// mode from 0 up.
  void chooseInputs();
  /// Gives each input that has a usual value just that.
  void useDefaults();

  /// These must hold whatever the variables are that are not chosen.
  SmallVector<const Term *, 8> Required;
  SmallVector<const Term *, 8> Possible;
  /// What may be chosen, in the order in which it is kept small.
  Box Chosen;
};

struct Solution {
  enum class Kind : uint8_t { Found, Impossible, Undecided };

  explicit operator bool() const { return K == Kind::Found; }

  Kind K = Kind::Undecided;
  /// Each is one number.
  Box Values;
};

Solution solve(const Query &Q);

/// Chooses the inputs of \p Q that \p Fixed leaves open: the program's own
/// values if they will do, and else any.
Solution solveWithDefaults(Query Q, const Box &Fixed = {});

/// A solution in which \p Amount is large: each variable in turn is taken as
/// far as the truths allow, in the direction in which \p Amount grows.
Solution maximise(const Query &Q, const Term *Amount);

/// The usual value of each input in \p T that has one.
Box withDefaults(const Term *T);

struct TrialSize {
  const Term *Variable;
  Wide Small, Large;
};

/// Solves \p Q together with \p Fault for several values of \p Sizes: all
/// small, all large, and each one apart from the rest. Succeeds only if
/// each that satisfies \p Admitted gives the fault. A fault that needs one size
/// to be above another breaks a promise of the caller's, and is not the code's.
Solution solveForAnySizes(const Query &Q, const Term *Fault,
                          ArrayRef<TrialSize> Sizes, const Query &Admitted);

} // namespace culint

#endif
