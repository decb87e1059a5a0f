#include "Frontend/Unsaved.h"

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace vfs = llvm::vfs;

/// A plain overlay would miss a file that is included through a link to it
/// or to its folder.
class UnsavedFiles : public vfs::ProxyFileSystem {
public:
  UnsavedFiles(culint::FileSystem Disk, const StringMap<std::string> &Texts,
               const llvm::StringSet<> &Absent)
      : ProxyFileSystem(std::move(Disk)), Absent(Absent) {
    for (StringRef Path : Absent.keys())
      FileNames.insert(llvm::sys::path::filename(Path));
    for (const auto &[Path, Text] : Texts) {
      InMemory.addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text));
      FileNames.insert(llvm::sys::path::filename(Path));
    }
  }

  llvm::ErrorOr<vfs::Status> status(const Twine &Path) override {
    std::optional<std::string> Resolved = find(Path.str());
    auto Found =
        Resolved ? InMemory.status(*Resolved) : ProxyFileSystem::status(Path);
    // A text may be of a folder that is gone.
    if (!Found && !Resolved && !FileNames.empty() &&
        !llvm::sys::path::has_extension(Path))
      Found = InMemory.status(Path);
    return Found ? vfs::Status::copyWithNewName(*Found, Path) : Found;
  }

  bool exists(const Twine &Path) override { return !status(Path).getError(); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (std::optional<std::string> Resolved = find(Path.str()))
      return vfs::File::getWithPath(InMemory.openFileForRead(*Resolved), Path);
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  std::optional<std::string> find(StringRef Path) {
    if (FileNames.empty() ||
        (!FileNames.contains(llvm::sys::path::filename(Path)) &&
         !llvm::sys::fs::is_symlink_file(Path)))
      return std::nullopt;
    std::string Resolved = resolvePath("/", Path);
    auto Found = InMemory.status(Resolved);
    return (Found && Found->isRegularFile()) || Absent.contains(Resolved)
               ? std::optional(Resolved)
               : std::nullopt;
  }

  vfs::InMemoryFileSystem InMemory;
  llvm::StringSet<> Absent, FileNames;
};

} // namespace

FileSystem withUnsaved(FileSystem Disk, const StringMap<std::string> &Texts,
                       const llvm::StringSet<> &Absent) {
  return llvm::makeIntrusiveRefCnt<UnsavedFiles>(std::move(Disk), Texts,
                                                 Absent);
}

} // namespace culint
