// What `index-overflow` says of a wrap, and its fix.

#ifndef CULINT_RULES_OVERFLOWWORDING_H
#define CULINT_RULES_OVERFLOWWORDING_H

#include "Rules/AccessWording.h"
#include "Rules/LargeInputs.h"
#include "Rules/Wraps.h"

namespace culint {

/// Where a number that may have wrapped does harm.
struct IndexUse {
  enum class Kind : uint8_t {
    Access,
    /// The step of a variable that an access goes by.
    Step,
    /// The size of an allocation, a copy or a set.
    Size,
    /// A kernel stores it in 64 bits.
    Store,
    /// The host keeps it in a member, as the count of a buffer's elements.
    Member,
  };

  Kind K = Kind::Access;
  Location Where;
  const Launch *Run = nullptr;
  /// As in LimitFault.
  const Term *Reach = nullptr, *Extent = nullptr;
  bool IsOfTensor = false;
  /// The type of the buffer's elements, if that has a short name.
  Name Element;
};

struct Overflow {
  const NarrowExpression &Of;
  const IndexUse &Use;
  const Breach &Found;
  /// As NarrowExpression::wayToCause gives it.
  ArrayRef<const Derivation *> Way;
  TermValues ValueOf;
  /// The code does not say how large its grid is, so the witness has chosen.
  bool HasChosenGrid = false;

  StringRef pattern() const;
  std::string message() const;
  /// Adds the notes, the help and the fix.
  void explain(Finding &F) const;
};

} // namespace culint

#endif
