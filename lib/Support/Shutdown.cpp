#include "Support/Shutdown.h"

#include "Support/TemporaryFolder.h"

#include <csignal>
#include <unistd.h>

namespace culint {
namespace {

int ReasonDescriptor = STDERR_FILENO;

void endBySignal(int Signal) {
  TemporaryFolder::removeAll();
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

} // namespace

void prepareForShutdown() {
  // One that is ignored, as under nohup, stays so.
  for (int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU})
    if (std::signal(Signal, endBySignal) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
  // A file that outgrows `ulimit -f` is then a write that fails.
  std::signal(SIGXFSZ, SIG_IGN);
  // If the caller ignores it, no worker's status can be had.
  std::signal(SIGCHLD, SIG_DFL);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { abandon("culint ran out of memory"); });
  llvm::install_out_of_memory_new_handler();
}

void abandon(StringRef Why) {
  auto Say = [](StringRef Text) {
    std::ignore = write(ReasonDescriptor, Text.data(), Text.size());
  };
  bool IsForUser = ReasonDescriptor == STDERR_FILENO;
  Say(IsForUser ? "culint: error: " : "");
  Say(Why);
  Say(IsForUser ? "\n" : "");
  TemporaryFolder::removeAll();
  _exit(AbandonedStatus);
}

void sendAbandonReasonTo(int Descriptor) { ReasonDescriptor = Descriptor; }

} // namespace culint
