#include "Fixes/EditSet.h"
#include "Fixes/Rewrite.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/TemporaryFile.h"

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

std::error_code fill(const TemporaryFile &Copy, const Rewrite &R) {
  fs::file_status Status;
  if (std::error_code Failed = fs::status(R.File.str(), Status))
    return Failed;
  if (std::error_code Failed =
          Copy.write([&](raw_ostream &OS) { OS << R.After; }))
    return Failed;
  // Only root may give a file away, but any member may keep its group.
  if (fs::changeFileOwnership(Copy.Descriptor, Status.getUser(),
                              Status.getGroup()))
    (void)fs::changeFileOwnership(Copy.Descriptor, -1, Status.getGroup());
  if (::fsync(Copy.Descriptor) != 0)
    return llvm::errnoAsErrorCode();
  return fs::setPermissions(Copy.Descriptor, Status.permissions());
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
  std::vector<std::unique_ptr<TemporaryFile>> Copies;
  for (const Rewrite &R : All) {
    auto Copy = TemporaryFile::create(
        llvm::sys::path::parent_path(R.File.str()) + "/.culint-",
        fs::owner_read | fs::owner_write);
    if (std::error_code Failed = Copy ? fill(**Copy, R) : Copy.getError())
      return cannotWrite(R.File, Failed.message());
    Copies.push_back(std::move(*Copy));
  }
  for (const Rewrite &R : All)
    if (!isUnchanged(R))
      return makeError(changedSinceAnalysis(R.File));
  for (auto [R, Copy] : llvm::zip_equal(All, Copies))
    if (std::error_code Failed = Copy->keepAs(R.File.str()))
      return cannotWrite(R.File, Failed.message());
  return Error::success();
}

} // namespace culint
