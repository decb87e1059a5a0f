// The searches for inputs with which a number passes a limit, such as an index
// its type's, or a grid CUDA's.

#ifndef CULINT_KERNEL_LIMITSEARCH_H
#define CULINT_KERNEL_LIMITSEARCH_H

#include "Symbolic/PathCondition.h"
#include "Symbolic/Search.h"

namespace culint {

/// One dimension of several is taken to stay below this.
inline constexpr Wide MaxDimension = Wide{1} << 22;

/// Whether \p T goes by a thread, a block or an iteration.
inline bool isRunning(const Term *T) {
  return T->has(FreeVariable::Kind::Coordinate) ||
         T->has(FreeVariable::Kind::Iteration);
}

struct LimitFault {
  PathCondition Path = nullptr;
  /// There is a fault if Amount is above Limit.
  const Term *Amount = nullptr;
  Wide Limit = 0;
  /// What has to hold too, unless the program's own values reach the fault.
  SmallVector<const Term *, 8> Given;
  /// The end of the access that it is for and the size of its buffer, in bytes;
  /// null if they are not known.
  const Term *Reach = nullptr, *Extent = nullptr;
  /// A datum in Amount picks a row of that buffer, and so may pick the last.
  bool PicksRow = false;
  /// The sizes of other buffers that the program has allocated by then.
  SmallVector<const Term *, 4> Allocated;
  /// The memory that a witness should get by with.
  Wide MaxBytes = Bounds::Infinity;
};

struct Breach {
  enum class Kind : uint8_t { Safe, Unknown, OwnValues, LargeInput };

  bool isFound() const { return K >= Kind::OwnValues; }

  Kind K = Kind::Safe;
  Cause Why;
  /// The inputs, coordinates and iterations of the witness.
  Box Values;
  /// What the fault's Amount then comes to.
  Wide Amount = 0;
  /// The sizes that have had to grow.
  Box Deciding;
  /// Amount is in proportion to each of those.
  bool IsProduct = false;
  std::optional<Wide> Datum;
  /// What it takes to hold, of branches that cannot be decided.
  SmallVector<const Term *, 4> Ways;
  /// The memory that it is known to take.
  Wide Bytes = 0;
  /// Likewise if each size that has no part in Amount is 64, and not 1.
  Wide OrdinaryBytes = 0;
};

/// Whether the program's own values decide \p Amount and how far its threads
/// and loops go, and may take it past \p Limit. It takes no search.
enum class OwnRange : uint8_t { Undecided, Fits, MayPass };
OwnRange ownRangeOf(PathCondition Path, const Term *Amount, Wide Limit);

/// As in `bytesOf(tensor) <= INT_MAX`: the limits that matter are of 16 or 32
/// bits.
bool mayTestLargeSize(const Term *Holds);
/// \p Found, unless one of the truths that \p Q only allows may rule it out.
Breach unlessGuarded(const Query &Q, const Term *Amount, Breach Found);

/// With the program's own values.
Breach findOwnBreach(TermPool &Terms, const LimitFault &Fault);
/// With the least input; it is in GrowthSearch.cpp.
Breach findLeastBreach(TermPool &Terms, const LimitFault &Fault);

/// The most that a search gives to a number of at most \p Max. Right at the end
/// of its type even `n + 255` wraps, and no one needs to be told so.
inline Wide withHeadroom(Wide Max) { return (Max + 1) / 4 * 3; }

} // namespace culint

#endif
