#ifndef CULINT_SERVER_WATCHER_H
#define CULINT_SERVER_WATCHER_H

#include "Server/ProcessLink.h"

#include "llvm/Support/FileSystem.h"

namespace culint::server {

/// Tells which files have come, gone or changed. It looks for itself, since not
/// every editor watches files, and none does outside its workspace.
class Watcher {
public:
  void add(StringRef Path) {
    if (!Stamps.contains(Path))
      Stamps[Path] = stampOf(Path);
  }

  std::vector<std::string> takeChanges() {
    Clock::time_point Start = Clock::now();
    std::vector<std::string> Changed;
    for (auto &[Path, Known] : Stamps)
      if (Stamp Now = stampOf(Path); std::exchange(Known, Now) != Now)
        Changed.push_back(Path.str());
    // At most a hundredth of the time, however large the project.
    Due = Start + std::max<Clock::duration>(std::chrono::seconds(1),
                                            100 * (Clock::now() - Start));
    return Changed;
  }

  Clock::time_point Due;

private:
  using Stamp = std::pair<llvm::sys::TimePoint<>, uint64_t>;

  static Stamp stampOf(StringRef Path) {
    llvm::sys::fs::file_status Status;
    return llvm::sys::fs::status(Path, Status)
               ? Stamp()
               : Stamp(Status.getLastModificationTime(), Status.getSize());
  }

  StringMap<Stamp> Stamps;
};

} // namespace culint::server

#endif
