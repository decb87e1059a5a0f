#ifndef CULINT_PROGRAM_DEVICEWRITES_H
#define CULINT_PROGRAM_DEVICEWRITES_H

#include "Program/CallPath.h"
#include "Program/Contents.h"

namespace culint {

struct Launch;

/// Where each launch first writes each part of each object.
class DeviceWrites {
public:
  struct Write {
    Span Bytes;
    CallPath Path;
    Location Where;
  };

  /// \p Run is null for a kernel that is analysed alone. \p Describe fills
  /// in the Path and Where of a write that is new.
  void add(const Launch *Run, const Value &Address, int64_t Size,
           function_ref<void(Write &)> Describe);

  /// The first write that may overlap \p Size bytes at \p Address.
  const Write *findFirst(const Launch *Run, const Value &Address,
                         int64_t Size) const;

private:
  DenseMap<std::pair<const Launch *, const Object *>, std::vector<Write>> All;
};

} // namespace culint

#endif
