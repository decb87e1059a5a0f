#include "Support/TemporaryFolder.h"

#include "Support/Error.h"
#include "Support/TemporaryFile.h"

#include "llvm/ADT/ScopeExit.h"

#include <csignal>
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

namespace culint {
namespace {

/// Changed only while signals are held back.
TemporaryFolder *Newest = nullptr;

[[nodiscard]] auto holdSignals() {
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Before);
  return llvm::scope_exit(
      [Before] { pthread_sigmask(SIG_SETMASK, &Before, nullptr); });
}

/// LLVM's way allocates, which a signal handler must not.
void removeTree(int Parent, const char *Entry) {
  if (unlinkat(Parent, Entry, 0) == 0)
    return;
  int Folder = openat(Parent, Entry, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (Folder < 0)
    return;
  // A worker may still be adding files.
  for (int Tries = 8; Tries && unlinkat(Parent, Entry, AT_REMOVEDIR); --Tries) {
    lseek(Folder, 0, SEEK_SET);
    alignas(dirent64) char List[4096];
    while (ssize_t Size = std::max<ssize_t>(
               0, getdents64(Folder, List, sizeof List - sizeof(dirent64))))
      for (ssize_t At = 0; At < Size;) {
        const auto *Each = reinterpret_cast<const dirent64 *>(List + At);
        if (StringRef File = Each->d_name; File != "." && File != "..")
          removeTree(Folder, Each->d_name);
        At += Each->d_reclen;
      }
  }
  close(Folder);
}

} // namespace

Expected<std::unique_ptr<TemporaryFolder>> TemporaryFolder::create() {
  auto Held = holdSignals();
  llvm::ErrorOr<std::string> Path = createTemporaryFolder("culint");
  if (!Path)
    return makeError("cannot make a temporary folder: " +
                     Path.getError().message());
  return std::unique_ptr<TemporaryFolder>(new TemporaryFolder(*Path));
}

TemporaryFolder::TemporaryFolder(StringRef Path)
    : Path(Path), Owner(getpid()), Older(std::exchange(Newest, this)) {}

TemporaryFolder::~TemporaryFolder() {
  auto Held = holdSignals();
  removeTree(AT_FDCWD, Path.c_str());
  TemporaryFolder **Link = &Newest;
  while (*Link != this)
    Link = &(*Link)->Older;
  *Link = Older;
}

void TemporaryFolder::removeAll() {
  for (const TemporaryFolder *Each = Newest; Each; Each = Each->Older)
    if (Each->Owner == getpid())
      removeTree(AT_FDCWD, Each->Path.c_str());
}

} // namespace culint
