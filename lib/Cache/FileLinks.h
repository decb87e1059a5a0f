// Equal contents do not make equal parses. `#pragma once` goes by the file that
// a path leads to, and so do the paths in findings.

#ifndef CULINT_CACHE_FILELINKS_H
#define CULINT_CACHE_FILELINKS_H

#include "Frontend/FileLog.h"

#include "llvm/Support/FileSystem/UniqueID.h"

namespace culint {

/// The use at Index is of a file that has another name, through a symbolic link
/// or a hard one.
struct FileLink {
  uint32_t Index = 0;
  Name Target;

  bool operator==(const FileLink &) const = default;
  void fields(auto &Visit) { Visit(Index, Target); }
};

/// Remembers what it has seen, for the whole run.
class LinkFinder {
public:
  std::vector<FileLink> among(ArrayRef<FileUse> Uses);

private:
  struct Identity {
    /// Null unless a symbolic link is on the way.
    Name Resolved;
    std::optional<llvm::sys::fs::UniqueID> Id;
  };
  Identity identify(Name Path);

  DenseMap<Name, Identity> Files;
  StringMap<std::string> Folders;
};

} // namespace culint

#endif
