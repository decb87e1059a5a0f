#ifndef CULINT_PROGRAM_STORE_H
#define CULINT_PROGRAM_STORE_H

#include "Program/Assumptions.h"
#include "Program/StreamOrder.h"

namespace culint {

/// The contents of every object at one point of the program. A copy shares
/// all that neither side changes, so a branch costs little.
class Store {
public:
  /// Null if nothing has been written to object \p Index on the way here.
  const Contents *find(unsigned Index) const;
  /// \p Initial is what it starts from if find() is null.
  Contents &edit(unsigned Index, const Contents &Initial);
  void reset(unsigned Index, std::shared_ptr<Contents> To = nullptr);

  /// Returns whether that could change what the program does.
  bool join(const Store &Other,
            function_ref<const Contents &(unsigned)> InitialOf,
            ValuePool &Pool);

  /// These go along the same paths, but are joined apart.
  StreamOrder Order;
  Assumptions Assumed;
  /// The undecided branches that every path here has taken one way, each by a
  /// number that grows as the run goes on.
  SmallVector<uint32_t, 4> Forks;
  /// Each path here has taken a branch that the samples of values would not.
  bool IsOffSample = false;
  /// Something may be known of a global variable that can change.
  bool KnowsGlobals = true;

private:
  static constexpr unsigned PageSize = 32;
  using Page = std::array<std::shared_ptr<Contents>, PageSize>;

  std::shared_ptr<Contents> &slot(unsigned Index);

  SmallVector<std::shared_ptr<Page>, 4> Pages;
};

} // namespace culint

#endif
