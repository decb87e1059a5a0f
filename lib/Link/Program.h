#ifndef CULINT_LINK_PROGRAM_H
#define CULINT_LINK_PROGRAM_H

#include "Link/Module.h"

#include "llvm/ADT/SetVector.h"

namespace culint {

class LinkedBuild;

/// The units that end up in one link target, with their symbols resolved.
class Program {
public:
  Program(const LinkedBuild &Build, TargetId Id);

  /// What \p Key means to \p From's code on one side. Without a definition,
  /// that is \p From's own declaration.
  Definition resolve(const Module &From, Name Key, Side On) const;
  /// The other unit that this would be in, without consulting it.
  const Module *definerFor(const Module &From, Name Key, Side On) const;

  /// Whether a member, or a shared library that it links, defines \p Key for
  /// other units.
  bool provides(Name Key, Side On) const;

  /// This program, or the shared library of its that \p M is in.
  const Program &homeOf(const Module &M) const;

  /// Whether this shared library lets others link to \p Key.
  bool isVisibleOutside(Name Key) const;

  /// Calls \p Visit for all that the device's code consists of or needs.
  void forEachDeviceSymbol(function_ref<void(const Reached &)> Visit) const;

  /// Whether a member's code may write the variable \p Key.
  bool mayWrite(Name Key) const;
  /// Whether the members' host code calls \p Key by name, or hands it to
  /// Python.
  bool calls(Name Key) const { return usesOf(Key).IsCalled; }
  bool binds(Name Key) const { return usesOf(Key).IsBound; }
  /// Whether that code names \p Key at all, outside its own definition.
  bool names(Name Key) const { return usesOf(Key).IsNamed; }
  bool isEntryPoint(Name Key) const { return binds(Key) || !names(Key); }

  /// No link is known yet: the members need not end up together, nor alone.
  bool isOpen() const { return !Link.isFinalLink(); }
  /// Nothing is missing that could define a symbol or write a variable.
  bool isComplete() const { return IsComplete; }
  bool contains(const Module &M) const { return Members.contains(&M); }

  const TargetId Id;
  const Target &Link;
  /// In link order. Of an archive that it links, only what is extracted.
  llvm::SetVector<const Module *> Members;
  /// The shared libraries of the build that it loads, also indirectly.
  llvm::SetVector<const Program *> Libraries;
  /// It links a library from outside the build that is not a stock one.
  bool HasForeignLibraries = false;

private:
  struct Uses {
    bool IsNamed = false, IsCalled = false, IsBound = false;
  };

  Uses usesOf(Name Key) const;
  void addInputs(const Target &T);
  void add(const Module &M);
  void extractFromArchives();
  const Module *findDefiner(Name Key, Side On) const;

  const LinkedBuild &Build;
  std::vector<TargetId> Archives;
  /// By side. Null where an open program has rival definitions.
  std::array<DenseMap<Name, const Module *>, 2> Definers;
  /// The device code that only other units' calls bring in.
  std::deque<Reached> Imported;
  mutable std::optional<DenseMap<Name, Uses>> Named;
  bool IsComplete = true;
};

} // namespace culint

#endif
