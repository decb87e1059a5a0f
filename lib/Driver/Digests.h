#ifndef CULINT_DRIVER_DIGESTS_H
#define CULINT_DRIVER_DIGESTS_H

#include "Driver/Gather.h"

namespace culint {

/// Hashes of all that the rules can see of a unit, a target or the build.
class Digests {
public:
  Digests(const Project &P, ArrayRef<SharedFacts> All, const Relocation &Paths);

  uint64_t ofUnit(UnitId Id) const { return Units[Id]; }
  /// With all that it links. The rest of the build does not count.
  uint64_t ofTarget(TargetId Id);
  uint64_t ofBuild() const { return Build; }

private:
  const Project &P;
  const Relocation &Paths;
  std::vector<uint64_t> Units, Targets;
  uint64_t Build;
};

} // namespace culint

#endif
