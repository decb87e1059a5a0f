#ifndef CULINT_GIT_COMMIT_H
#define CULINT_GIT_COMMIT_H

#include "Support/LLVM.h"

#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace culint {

/// The files of one commit of a checkout, with those of its submodules. All
/// paths are absolute.
class Commit {
public:
  /// The one at which the checkout at \p Top branched off \p Revision.
  static Expected<Commit> forkPoint(StringRef Top, StringRef Revision,
                                    std::vector<std::string> &Notes);

  struct Blob {
    std::string Id;
    /// Among the repositories.
    unsigned Owner = 0;
    bool IsLink = false;
  };

  /// Where the commit has the file that is now at \p Path: there, or under the
  /// name that git knows it to have had. Empty if it has not.
  StringRef formerPathOf(StringRef Path) const;
  /// Whether \p Path is part of a change for being there at all: the commit
  /// lacks it, and git does not ignore it, as it does a generated file.
  bool isNew(StringRef Path) const;
  /// All files for which that holds, the renamed ones too.
  Expected<std::vector<std::string>> listAdded() const;

  Expected<std::string> read(StringRef Path) const;
  /// Without those whose objects a partial clone lacks.
  Expected<StringMap<std::string>> readAll(ArrayRef<StringRef> Paths) const;

  StringMap<Blob> Blobs;

private:
  Error addRepository(const std::string &Top, StringRef Id);
  /// The innermost that holds \p Path; empty if none does.
  StringRef repositoryOf(StringRef Path) const;

  std::vector<std::string> Repositories;
  StringMap<std::string> FormerPaths;
};

} // namespace culint

#endif
