#ifndef CULINT_LINK_LINKEDBUILD_H
#define CULINT_LINK_LINKEDBUILD_H

#include "Link/Accesses.h"
#include "Link/DeviceLink.h"
#include "Link/Program.h"

#include "llvm/ADT/BitVector.h"

namespace culint {

/// What the members of an archive offer to a link.
struct ArchiveIndex {
  std::array<DenseMap<Name, const Module *>, 2> Definers;
  std::vector<const Module *> Relocatable;
  std::vector<const DeviceLink *> DeviceLinks;
  bool IsComplete = true;
};

struct TemplateDefinition {
  const Module *In;
  const TemplateInfo *Info;
};

/// What a program is the first of its build to have.
struct Portion {
  std::vector<const Module *> Members;
  std::vector<const Program *> Libraries;

  /// With those of the libraries.
  DenseSet<const Module *> allModules() const;
};

/// All units of a build, from which its programs are linked one at a time.
class LinkedBuild {
public:
  /// \p Facts has an entry for each of \p Plan's units.
  LinkedBuild(const Project &Plan,
              ArrayRef<std::shared_ptr<const UnitFacts>> Facts);

  /// Every final link, and then each archive or pool that has a unit which
  /// none of them took. So every unit is in exactly one portion.
  void forEachProgram(
      function_ref<void(const Program &, const Portion &)> Visit) const;

  const Module &module(UnitId Id) const { return Modules[Id]; }
  const std::deque<Module> &modules() const { return Modules; }
  /// It is linked once, and kept.
  const Program &library(TargetId Id) const;
  const ArchiveIndex &archive(TargetId Id) const;
  /// \p Step must be one of the plan's, and have a device link.
  const DeviceLink &deviceLink(const Target &Step) const;
  /// \p T's own and those among its inputs, but not those of shared libraries.
  std::vector<const DeviceLink *> deviceLinksIn(const Target &T) const;
  const VariableAccesses &accessesIn(const Module &M) const;

  /// The units of the whole build that define \p Key, however it links.
  ArrayRef<Definition> definitionsOf(Name Key) const;
  ArrayRef<TemplateDefinition> definitionsOfTemplate(Name Key) const;

  /// The targets that name \p Id as an input, device links aside.
  ArrayRef<TargetId> usersOf(TargetId Id) const { return Users[Id]; }

  /// Calls \p Visit for each unit that \p T is made from, through archives too.
  void forEachUnitOf(const Target &T,
                     function_ref<void(const Module &)> Visit) const;

  /// Whether \p M is among those, whether or not a link would extract it.
  bool isUnitOf(const Target &T, const Module &M) const;

  /// Every unit is analysed in full.
  bool isComplete() const { return IsComplete; }

  /// By unit: those that a symbol has been resolved to, or whose accesses have
  /// been asked for. A task clears it, and so learns what it depends on.
  mutable llvm::BitVector Consulted;

  const Project &Plan;

private:
  std::deque<Module> Modules;
  std::vector<SmallVector<TargetId, 1>> Users;
  DenseMap<Name, SmallVector<Definition, 1>> Definitions;
  DenseMap<Name, SmallVector<TemplateDefinition, 1>> Templates;
  bool IsComplete = true;

  mutable std::vector<std::unique_ptr<Program>> Libraries;
  mutable std::vector<std::unique_ptr<ArchiveIndex>> Archives;
  mutable std::vector<std::unique_ptr<DeviceLink>> DeviceLinks;
  mutable std::vector<std::unique_ptr<VariableAccesses>> Accesses;
};

} // namespace culint

#endif
