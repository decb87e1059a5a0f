// A folder of entries that any number of runs may share. Each is replaced in
// one step and carries a checksum, so that whatever happens to a run or to the
// folder, the worst result is a miss.

#ifndef CULINT_CACHE_CACHE_H
#define CULINT_CACHE_CACHE_H

#include "Cache/FileLinks.h"
#include "Cache/FileStamps.h"
#include "Support/Relocation.h"

namespace culint {

class Cache {
public:
  /// \p Disk is what entries are checked against.
  Cache(std::string Folder, Relocation Paths, FileSystem Disk);

  /// A key for \p Parts, under this build of culint.
  std::string keyOf(StringRef Kind, ArrayRef<std::string> Parts) const;
  std::string pathOf(StringRef Key) const;
  std::vector<std::string> keysOf(StringRef Kind) const;

  /// Keeps a list of what was found on disk, and returns its key. Many entries
  /// share such a list.
  std::string keep(const std::vector<FileUse> &Uses);

  /// An entry holds as long as the files in the lists \p Conditions do. One
  /// that cannot be written is a miss next time.
  void write(StringRef Key, ArrayRef<std::string> Conditions,
             StringRef Bytes) const;
  std::optional<std::string> read(StringRef Key);
  /// Whether the entry was made from a file with one of these stamps, or is not
  /// there to say.
  bool mayDependOn(StringRef Key, ArrayRef<uint64_t> Contents);

  /// In one step; returns whether all of it is there.
  bool writeFile(StringRef Path, const Twine &Bytes) const;
  /// Of the last write that failed, here or in a worker.
  std::error_code failure() const;

  /// Removes what has been unused for longest.
  void prune(uint64_t MaxBytes) const;

  const Relocation Paths;
  FileStamps OnDisk;

private:
  struct Entry {
    std::vector<std::string> Conditions;
    std::string Bytes;
  };
  struct FileList {
    std::vector<FileUse> Uses;
    std::vector<FileLink> Links;

    void fields(auto &Visit) { Visit(Uses, Links); }
  };

  std::optional<Entry> readEntry(StringRef Key) const;
  std::optional<FileList> readList(StringRef Key) const;
  bool holds(StringRef ListKey);

  std::string Folder;
  StringMap<bool> Lists;
  LinkFinder Links;
  uint64_t BuildId;
  /// An errno, in memory that forks share.
  std::shared_ptr<int> Failure;
};

} // namespace culint

#endif
