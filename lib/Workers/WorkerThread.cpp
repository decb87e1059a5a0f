#include "Workers/WorkerThread.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/thread.h"

#include <climits>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace culint {

/// Generated code nests expressions thousands deep.
static constexpr unsigned StackSize = 256 << 20;

/// Clang touches its memory once, page by page. In huge pages that is a tenth
/// of a parse less, and a fork is cheaper.
static void useHugePages() {
  constexpr int Reserved = 1 << 30;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  void *Heap = nullptr;
  if (posix_memalign(&Heap, 2 << 20, Reserved) == 0)
    madvise(Heap, Reserved, MADV_HUGEPAGE);
  free(Heap);
}

void runWorkerThread(function_ref<void()> Work) {
  llvm::sys::Process::PreventCoreFiles();
  mallopt(M_ARENA_MAX, 1);
  // Under `ulimit -v`, what is reserved is taken from what can be used.
  rlimit Space{};
  getrlimit(RLIMIT_AS, &Space);
  if (Space.rlim_cur == RLIM_INFINITY)
    useHugePages();
  unsigned Stack = std::min<rlim_t>(StackSize, Space.rlim_cur / 16);
  llvm::thread(std::optional(Stack), [&] {
    Work();
    _exit(0);
  }).join();
  _exit(1);
}

} // namespace culint
