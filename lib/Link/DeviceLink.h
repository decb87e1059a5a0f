// One run of nvlink.

#ifndef CULINT_LINK_DEVICELINK_H
#define CULINT_LINK_DEVICELINK_H

#include "Link/Module.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace culint {

class LinkedBuild;

/// Unlike ld, nvlink takes every member of an archive, in any order. It leaves
/// out only what a device link among its inputs has taken already.
///
/// Its object defines a function that registers each unit, which that unit
/// calls, and needs the unit's own code in turn. So the host's link must have
/// each unit together with exactly one device link of it.
class DeviceLink {
public:
  DeviceLink(const LinkedBuild &Build, const Target &Step);

  /// Two commands that compile one source give it the same name.
  bool registers(const Module &M) const {
    return Sources.contains(M.Build.Source);
  }
  const Module *findDefiner(Name Key) const { return Definers.lookup(Key); }

  /// Calls \p Visit for each symbol that its kernels and variables need and no
  /// unit defines. With \p Arch, only the units with code for that count.
  void forEachUndefined(std::optional<GpuArch> Arch,
                        function_ref<void(const Reached &)> Visit) const;

  /// Whether it leaves out \p Kernel, as one that nothing launches. nvlink does
  /// so if all its inputs are relocatable, and so tell it what their host code
  /// names. It goes by the name alone, without template arguments.
  bool drops(const Symbol &Kernel) const;

  const Target &Step;
  llvm::SetVector<const Module *> Units;
  /// The first use of the device runtime among them, whose library then counts
  /// as one more unit.
  Location RuntimeUse;
  /// The one among its inputs that has taken that library already, if any.
  const DeviceLink *HasRuntimeBefore = nullptr;

private:
  llvm::StringSet<> Sources;
  DenseMap<Name, const Module *> Definers;
  bool SeesAllHostCode = false;
};

/// Where \p M's device code first needs libcudadevrt, if it does. nvlink takes
/// the library before it drops the functions that nothing calls.
Location findRuntimeUse(const Module &M);

/// Whether nvlink can make code for \p Arch from \p M's object.
bool hasCodeFor(const Module &M, GpuArch Arch);

/// The device code that \p Units reach only through each other's calls, each
/// after what refers to it.
std::deque<Reached>
followDeviceImports(ArrayRef<const Module *> Units,
                    function_ref<const Module *(Name)> FindDefiner);

} // namespace culint

#endif
