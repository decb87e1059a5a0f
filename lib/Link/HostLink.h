// One run of the host's linker: which objects it takes, and in what order.

#ifndef CULINT_LINK_HOSTLINK_H
#define CULINT_LINK_HOSTLINK_H

#include "Link/DeviceLink.h"

namespace culint {

class Program;
struct ArchiveIndex;

/// ld reads its inputs once, from left to right, and takes from an archive only
/// what is wanted by then. It goes through a group until nothing more is.
class HostLink {
public:
  enum class Order : uint8_t { AsGiven, Any };
  HostLink(const LinkedBuild &Build, const Target &Step, Order Taken);

  /// Whether a unit or a shared library that it has taken offers \p Key.
  bool defines(Name Key) const;
  /// Whether it has \p M's code, and a device link that registers that.
  bool holds(const Module &M) const;
  bool registers(const Module &M) const;

  llvm::SetVector<const Module *> Units;
  llvm::SetVector<const DeviceLink *> DeviceLinks;
  /// A device link that needs libcudadevrt, which does not follow it.
  const DeviceLink *LacksRuntime = nullptr;

private:
  void take(const LinkInput &In, bool IsWhole);
  void load(const Module &M);
  void load(const DeviceLink &Link);
  void load(const Program &Library);
  /// Returns whether it has taken anything.
  bool search(const ArchiveIndex &Archive);
  void searchGroup(ArrayRef<LinkInput> Group);

  const LinkedBuild &Build;
  llvm::SetVector<const Program *> Libraries;
  DenseSet<Name> Defined;
  llvm::SetVector<Name> Wanted;
  llvm::StringSet<> Sources;
  std::vector<const Module *> Relocatable;
};

} // namespace culint

#endif
