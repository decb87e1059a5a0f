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
  UnsavedFiles(culint::FileSystem Disk, const StringMap<std::string> &Texts)
      : ProxyFileSystem(std::move(Disk)) {
    for (const auto &[Path, Text] : Texts) {
      InMemory.addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text));
      FileNames.insert(llvm::sys::path::filename(Path));
    }
  }

  llvm::ErrorOr<vfs::Status> status(const Twine &Path) override {
    if (std::optional<std::string> Resolved = find(Path.str()))
      return vfs::Status::copyWithNewName(*InMemory.status(*Resolved), Path);
    return ProxyFileSystem::status(Path);
  }

  bool exists(const Twine &Path) override {
    return find(Path.str()) || ProxyFileSystem::exists(Path);
  }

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
    return Found && Found->isRegularFile() ? std::optional(Resolved)
                                           : std::nullopt;
  }

  vfs::InMemoryFileSystem InMemory;
  llvm::StringSet<> FileNames;
};

} // namespace

FileSystem withUnsaved(FileSystem Disk, const StringMap<std::string> &Texts) {
  return llvm::makeIntrusiveRefCnt<UnsavedFiles>(std::move(Disk), Texts);
}

} // namespace culint
