#include "Fixes/EditSet.h"
#include "Fixes/Rewrite.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

namespace culint {
namespace {

namespace fs = llvm::sys::fs;

Error cannotWrite(Name File, const Twine &Why) {
  return makeError("cannot write '" + displayPath(File.str()) + "': " + Why);
}

std::error_code fill(const fs::TempFile &Copy, const Rewrite &R) {
  fs::file_status Status;
  if (std::error_code Failed = fs::status(R.File.str(), Status))
    return Failed;
  llvm::raw_fd_ostream OS(Copy.FD, /*shouldClose=*/false, /*unbuffered=*/true);
  OS << R.After;
  std::error_code Failed = OS.error();
  OS.clear_error();
  if (Failed)
    return Failed;
  // Only root may give a file away, but any member may keep its group.
  if (fs::changeFileOwnership(Copy.FD, Status.getUser(), Status.getGroup()))
    (void)fs::changeFileOwnership(Copy.FD, -1, Status.getGroup());
  if (::fsync(Copy.FD) != 0)
    return llvm::errnoAsErrorCode();
  return fs::setPermissions(Copy.FD, Status.permissions());
}

bool isUnchanged(const Rewrite &R) {
  auto Now = llvm::MemoryBuffer::getFile(R.File.str());
  return Now && (*Now)->getBuffer() == R.Before;
}

} // namespace

Error checkReplaceable(Name File) {
  // Root could, but the mode says that nobody is meant to.
  if (auto Mode = fs::getPermissions(File.str());
      Mode && (*Mode & fs::all_write) == 0)
    return cannotWrite(File, "it is read-only");
  for (StringRef Path : {File.str(), llvm::sys::path::parent_path(File.str())})
    if (std::error_code Failed = fs::access(Path, fs::AccessMode::Write))
      return cannotWrite(File, Failed.message());
  return Error::success();
}

Error writeRewrites(ArrayRef<Rewrite> All) {
  std::vector<fs::TempFile> Copies;
  size_t Kept = 0;
  llvm::scope_exit Tidy([&] {
    for (fs::TempFile &Copy : llvm::drop_begin(Copies, Kept))
      llvm::consumeError(Copy.discard());
  });
  for (const Rewrite &R : All) {
    Expected<fs::TempFile> Copy = fs::TempFile::create(
        llvm::sys::path::parent_path(R.File.str()) + "/.culint-%%%%%%%%",
        fs::owner_read | fs::owner_write);
    if (!Copy)
      return cannotWrite(R.File, toString(Copy.takeError()));
    if (std::error_code Failed = fill(Copies.emplace_back(std::move(*Copy)), R))
      return cannotWrite(R.File, Failed.message());
  }
  for (const Rewrite &R : All)
    if (!isUnchanged(R))
      return makeError(changedSinceAnalysis(R.File));
  for (const Rewrite &R : All)
    if (Error E = Copies[Kept++].keep(R.File.str()))
      return cannotWrite(R.File, toString(std::move(E)));
  return Error::success();
}

} // namespace culint
