#include "Frontend/FileLog.h"

#include "llvm/Support/xxhash.h"

namespace culint {
namespace {

namespace vfs = llvm::vfs;

class WatchedFile : public vfs::File {
public:
  WatchedFile(std::unique_ptr<vfs::File> Inner, std::string Path, FileLog &Log)
      : Inner(std::move(Inner)), Path(std::move(Path)), Log(Log) {}

  llvm::ErrorOr<vfs::Status> status() override { return Inner->status(); }
  std::error_code close() override { return Inner->close(); }

  /// Hashing what Clang gets leaves no moment for the file to change in.
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool NeedsNull,
            bool IsVolatile) override {
    auto Buffer = Inner->getBuffer(Name, Size, NeedsNull, IsVolatile);
    if (Buffer)
      Log.note(Path, stampOf((*Buffer)->getBuffer()));
    return Buffer;
  }

private:
  std::unique_ptr<vfs::File> Inner;
  std::string Path;
  FileLog &Log;
};

class WatchedFileSystem : public vfs::ProxyFileSystem {
public:
  WatchedFileSystem(culint::FileSystem Inner, FileLog &Log)
      : ProxyFileSystem(std::move(Inner)), Log(Log) {}

  llvm::ErrorOr<vfs::Status> status(const Twine &Path) override {
    auto Found = ProxyFileSystem::status(Path);
    // A folder counts through its files. One that is looked at is the cache's.
    if (!Found || !Found->isDirectory())
      note(Path.str(), !Found.getError());
    return Found;
  }

  bool exists(const Twine &Path) override { return !status(Path).getError(); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto File = ProxyFileSystem::openFileForRead(Path);
    std::string Spelled = Path.str();
    if (!note(Spelled, !File.getError()) || !File)
      return File;
    return std::make_unique<WatchedFile>(std::move(*File), std::move(Spelled),
                                         Log);
  }

private:
  /// A precompiled prefix is no input: the files that it is made from are.
  bool note(StringRef Path, bool Exists) {
    if (Path.ends_with(".pch"))
      return false;
    Log.note(Path, Exists ? FileUse::Present : FileUse::Missing);
    return true;
  }

  FileLog &Log;
};

} // namespace

uint64_t stampOf(StringRef Contents) {
  return std::max(llvm::xxh3_64bits(Contents), FileUse::Present + 1);
}

void FileLog::note(StringRef Path, uint64_t Stamp) {
  // The first contents are kept, so that a file that changes meanwhile misses.
  uint64_t &Known = Stamps.try_emplace(Name(Path), Stamp).first->second;
  if (Known == FileUse::Present)
    Known = Stamp;
}

std::vector<FileUse> FileLog::uses(size_t From) const {
  std::vector<FileUse> Result;
  for (auto [Path, Stamp] : llvm::drop_begin(Stamps, From))
    Result.push_back({Path, Stamp});
  return Result;
}

FileSystem FileLog::watch(FileSystem Inner) {
  return llvm::makeIntrusiveRefCnt<WatchedFileSystem>(std::move(Inner), *this);
}

} // namespace culint
