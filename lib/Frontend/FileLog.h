// What a parse found on disk, so that its result can be known to hold still.

#ifndef CULINT_FRONTEND_FILELOG_H
#define CULINT_FRONTEND_FILELOG_H

#include "Support/Name.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace culint {

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// A path that was looked for, with the hash of its contents if they were read.
struct FileUse {
  static constexpr uint64_t Missing = 0, Present = 1;

  Name Path;
  uint64_t Stamp = Missing;

  void fields(auto &Visit) { Visit(Path, Stamp); }
};

uint64_t stampOf(StringRef Contents);

class FileLog {
public:
  void note(StringRef Path, uint64_t Stamp);
  /// In the order that they were first noted.
  std::vector<FileUse> uses(size_t From = 0) const;

  /// \p Inner, with every lookup and read noted here.
  FileSystem watch(FileSystem Inner);

private:
  llvm::MapVector<Name, uint64_t> Stamps;
};

} // namespace culint

#endif
