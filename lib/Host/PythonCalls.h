#ifndef CULINT_HOST_PYTHONCALLS_H
#define CULINT_HOST_PYTHONCALLS_H

#include "Exec/Machine.h"
#include "Host/WitnessRecord.h"

namespace culint {

/// Gives a term's value under a witness.
using WitnessValue = function_ref<int64_t(const Term *)>;

/// Turns the witness of a walk that starts at a function of a PyTorch extension
/// into the call that Python would make.
class PythonCalls {
public:
  explicit PythonCalls(Machine &M) : M(M) {}

  /// Learns a tensor's type from `data_ptr<float>()` and its like.
  void noteEffect(const EffectCall &E);

  struct Witness {
    PathCondition Path;
    WitnessValue ValueOf;
    /// Whether a path's branches allow the witness.
    function_ref<bool(PathCondition)> Allows;
    /// The buffer that the fault is in, if any.
    const Region *Buffer;
  };
  /// None unless \p Entry is bound under a name, and takes only tensors and
  /// numbers.
  std::optional<WitnessRecord::PythonCall>
  callOf(const Symbol &Entry, const Call &Given, const Witness &Under) const;

private:
  void fillInTensor(size_t Parameter, const Witness &Under,
                    WitnessRecord::PythonArgument &Into) const;

  struct TypedUse {
    /// The Region::Key of the tensor's elements.
    uint64_t Elements;
    PathCondition Path;
    StringRef Type;
  };

  Machine &M;
  std::vector<TypedUse> TypedUses;
};

} // namespace culint

#endif
