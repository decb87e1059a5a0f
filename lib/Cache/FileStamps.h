#ifndef CULINT_CACHE_FILESTAMPS_H
#define CULINT_CACHE_FILESTAMPS_H

#include "Frontend/FileLog.h"

namespace culint {

/// The state of files on a disk. Each file is looked at once in a run.
class FileStamps {
public:
  explicit FileStamps(FileSystem Disk) : Disk(std::move(Disk)) {}

  /// A hash of the contents, or FileUse::Missing.
  uint64_t stampOf(Name Path);
  bool exists(Name Path);

private:
  FileSystem Disk;
  DenseMap<Name, uint64_t> Stamps;
  DenseMap<Name, bool> Existing;
};

} // namespace culint

#endif
