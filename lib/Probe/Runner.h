#ifndef CULINT_PROBE_RUNNER_H
#define CULINT_PROBE_RUNNER_H

#include "Probe/Toolchain.h"

#include <chrono>
#include <functional>

namespace culint::probe {

struct RunOptions {
  ToolchainRequest Tools;
  /// Sides built at a time; at least 1.
  unsigned Jobs = 1;
  /// For one run of one program.
  std::chrono::seconds TimeLimit{20};
  /// A new or empty folder to build in and leave behind. If empty, a temporary
  /// folder is used.
  std::string Keep;
  bool BuildOnly = false;
  /// Called as each side is built and as each pair is run, one call at a time.
  std::function<void(size_t Done, size_t Total, StringRef Pair)> OnProgress;
};

/// Writes each side to `<Folder>/<rule>/<pattern>/faulty` or `fixed`. The
/// folder must be new or empty.
Error writeSources(ArrayRef<Pair> Pairs, StringRef Folder);

/// Likewise for one, into any folder.
Error writeSides(const Pair &P, StringRef Folder);

/// Builds both sides of each pair, runs what this machine can, and judges them.
Expected<Results> buildAndRun(ArrayRef<Pair> Pairs, const RunOptions &Options);

/// As buildAndRun, for the pairs \p Names of some findings. The compiler and
/// the flags in a project's commands are data, and may name any program, so
/// only the user's own toolkit is run: \p CudaPath, or the default if that is
/// empty.
Expected<Results> confirmPatterns(ArrayRef<std::string> Names,
                                  StringRef CudaPath, RunOptions Options);

/// What a run with RunOptions::Keep has left in \p Folder.
Expected<Results> readKept(StringRef Folder);

/// Runs and judges programs that were kept in \p Folder, perhaps on another
/// machine. It needs no toolkit.
Expected<Results> runKept(ArrayRef<Pair> Pairs, StringRef Folder,
                          const RunOptions &Options);

} // namespace culint::probe

#endif
