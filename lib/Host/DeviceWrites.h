#ifndef CULINT_HOST_DEVICEWRITES_H
#define CULINT_HOST_DEVICEWRITES_H

#include "Exec/Span.h"
#include "Exec/Value.h"
#include "Link/CallPath.h"

namespace culint {

struct Launch;

/// Where each launch first writes each part of each region.
class DeviceWrites {
public:
  struct Write {
    Span Bits;
    CallPath Path;
    Location Where;
  };

  /// \p Run is null for a kernel that is analysed alone. \p Describe fills
  /// in the Path and Where of a write that is new.
  void add(const Launch *Run, const Region &To, const Span &Bits,
           function_ref<void(Write &)> Describe);

  /// The first write that may overlap \p Bits of the regions of \p Address.
  const Write *findFirst(const Launch *Run, const Value &Address,
                         const Span &Bits) const;

private:
  DenseMap<std::pair<const Launch *, const Region *>, std::vector<Write>> All;
};

} // namespace culint

#endif
