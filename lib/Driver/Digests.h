#ifndef CULINT_DRIVER_DIGESTS_H
#define CULINT_DRIVER_DIGESTS_H

#include "Driver/Gather.h"
#include "Link/LinkedBuild.h"

namespace culint {

/// Hashes of each unit, each target and the build.
class Digests {
public:
  /// Of all that the rules can see.
  static Digests ofContents(const Project &P, ArrayRef<SharedFacts> All,
                            const Relocation &Paths);
  /// Of what decides how units are linked. Few edits change that.
  static Digests ofInterfaces(const LinkedBuild &Build,
                              const Relocation &Paths);

  uint64_t ofUnit(UnitId Id) const { return Units[Id]; }
  /// With all that it links. The rest of the build does not count.
  uint64_t ofTarget(TargetId Id);
  uint64_t ofBuild() const { return Build; }

private:
  Digests(const Project &P, ArrayRef<uint64_t> OfFacts,
          const Relocation &Paths);

  const Project &P;
  const Relocation &Paths;
  std::vector<uint64_t> Units, Targets;
  uint64_t Build;
};

} // namespace culint

#endif
