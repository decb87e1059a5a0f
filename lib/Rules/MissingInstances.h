// What `uninstantiated-kernel-template` has found of one template, and how that
// is put to the user.

#ifndef CULINT_RULES_MISSINGINSTANCES_H
#define CULINT_RULES_MISSINGINSTANCES_H

#include "Link/LinkedBuild.h"
#include "Rules/Finding.h"

#include "llvm/ADT/MapVector.h"

namespace culint {

/// The uses of one template that fail in one way.
struct MissingInstances {
  enum class Reason : uint8_t {
    NotInstantiated,
    /// All others are of an instance that Elsewhere has.
    NotLinked,
    ArchiveOrder,
    Inlined,
    LocalStub,
    Hidden,
  };
  Reason Why = Reason::NotInstantiated;
  /// Of the template: a kernel, a launcher on the host, or a device function.
  Space In = Space::Host;
  const Target *Link = nullptr;
  llvm::MapVector<Name, const Symbol *> Missing;
  /// The unit of the first use, what leads to that, and the places of all.
  const Module *User = nullptr;
  std::vector<Note> Steps;
  SmallVector<Location, 2> Uses;
  /// Other templates' instances that Source's unit must supply with them, such
  /// as the constructor of the same class.
  llvm::MapVector<Name, std::pair<const Symbol *, Space>> Companions;
  TemplateDefinition Source = {};
  Definition Elsewhere;
  bool IsSourceLinked = true;
  /// Source is in a shared library that would keep an instantiation to itself.
  bool WouldBeHidden = false;

  StringRef pattern() const;
  std::string message() const;
  /// Gives \p F its help and its fix.
  void advise(const LinkedBuild &Build, Finding &F) const;
};

bool isInSourceFile(const TemplateDefinition &D);

} // namespace culint

#endif
