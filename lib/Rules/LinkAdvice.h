// Help for faults in a link step: that step's own command as it should be, or
// the lines for CMake.

#ifndef CULINT_RULES_LINKADVICE_H
#define CULINT_RULES_LINKADVICE_H

#include "Link/LinkedBuild.h"

namespace culint {

/// How to add \p M, or a library that has it, to \p Link.
std::string adviseLinking(const LinkedBuild &Build, const Target &Link,
                          const Module &M);

/// How to let \p Definer's archive serve \p User, which \p Link takes after it.
std::string adviseOrder(const LinkedBuild &Build, const Target &Link,
                        const Module &User, const Module &Definer);

/// How to let \p Link's archives serve each other in any order.
std::string adviseGroup(const Target &Link);

std::string adviseDeviceRuntime(const Target &Link);
std::string adviseKeepingKernels(const Target &DeviceLink);
std::string adviseLinkArch(const Target &DeviceLink, GpuArch Arch);

/// How to keep \p Library's device code apart from a program's, which also
/// takes from \p Archives.
std::string adviseOwnSymbols(const Target &Library,
                             ArrayRef<std::string> Archives);

/// How to replace the device links of \p P by one that has all of its code.
/// That mends whatever is wrong between them.
std::vector<std::string> adviseOneDeviceLink(const LinkedBuild &Build,
                                             const Program &P);

/// The same for the CMake targets \p Finals, which have the \p Earlier ones.
std::string adviseOneDeviceLink(ArrayRef<StringRef> Finals,
                                ArrayRef<StringRef> Earlier);

} // namespace culint

#endif
