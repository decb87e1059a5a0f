#include "Support/TemporaryFile.h"

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <cstdlib>
#include <unistd.h>

namespace culint {

namespace fs = llvm::sys::fs;

TemporaryFile::TemporaryFile(std::string Path, int Descriptor)
    : Path(std::move(Path)), Descriptor(Descriptor) {
  llvm::sys::RemoveFileOnSignal(this->Path);
}

llvm::ErrorOr<std::unique_ptr<TemporaryFile>>
TemporaryFile::create(const Twine &Prefix, unsigned Mode) {
  for (;;) {
    // Forks draw the same letters.
    SmallString<16> Letters;
    fs::createUniquePath("%%%%%%%%", Letters, /*MakeAbsolute=*/false);
    std::string Path = (Prefix + Letters).str();
    int Descriptor = -1;
    std::error_code Failed = fs::openFileForReadWrite(
        Path, Descriptor, fs::CD_CreateNew, fs::OF_None, Mode);
    if (!Failed)
      return std::unique_ptr<TemporaryFile>(
          new TemporaryFile(std::move(Path), Descriptor));
    if (Failed != std::errc::file_exists)
      return Failed;
  }
}

TemporaryFile::~TemporaryFile() {
  ::close(Descriptor);
  if (!IsKept)
    (void)fs::remove(Path);
  llvm::sys::DontRemoveFileOnSignal(Path);
}

std::error_code
TemporaryFile::write(function_ref<void(raw_ostream &)> Write) const {
  llvm::raw_fd_ostream OS(Descriptor, /*shouldClose=*/false);
  Write(OS);
  OS.flush();
  std::error_code Failed = OS.error();
  OS.clear_error();
  return Failed;
}

std::error_code TemporaryFile::keepAs(const Twine &Target) {
  std::error_code Failed = fs::rename(Path, Target);
  IsKept = !Failed;
  return Failed;
}

std::error_code replaceFile(const Twine &Path,
                            function_ref<void(raw_ostream &)> Write) {
  auto File = TemporaryFile::create(Path + ".");
  if (!File)
    return File.getError();
  std::error_code Failed = (*File)->write(Write);
  return Failed ? Failed : (*File)->keepAs(Path);
}

std::string inTemporaryFolder(StringRef Name) {
  SmallString<128> Folder;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, Folder);
  return resolvePath(currentDirectory(), Folder + "/" + Name);
}

llvm::ErrorOr<std::string> createTemporaryFolder(StringRef Prefix) {
  std::string Path = inTemporaryFolder(Prefix) + "-XXXXXX";
  if (!::mkdtemp(Path.data()))
    return llvm::errnoAsErrorCode();
  return Path;
}

} // namespace culint
