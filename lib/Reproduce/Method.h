// How one finding can be made to show on a GPU.

#ifndef CULINT_REPRODUCE_METHOD_H
#define CULINT_REPRODUCE_METHOD_H

#include "Probe/Pair.h"
#include "Rules/Finding.h"

namespace culint {

struct Method {
  /// What the driver calls, from the outermost.
  enum class Start : uint8_t { Program, Python, Launcher, Kernel };
  /// As in the harness's reproduce.h. Streams stands for its last two.
  enum class Trial : uint8_t {
    None,
    Orders,
    LargerGrid,
    StaleShared,
    Result,
    Streams
  };

  Start From = Start::Program;
  /// The options of compute-sanitizer; empty if it is no judge of this fault.
  StringRef Sanitizer;
  Trial Tries = Trial::None;
  /// What is expected, as the end of a sentence.
  StringRef Shows;
  /// The fault is in the kernel, and so shows whoever launches that.
  bool IsOfKernel = false;
  /// Likewise, and a few of the launch's blocks will do.
  bool IsOfBlock = false;
  /// It shows at one of the finding's steps, and not at its first line.
  bool ShowsAtStep = false;
  /// The optimiser may hide it, move it to another line, or make it unsafe to
  /// run.
  bool NeedsDebugCode = false;
  /// It is a race, which does not show if the threads store equal values.
  bool NeedsVariedData = false;
};

/// The error says why there is none. If \p ProgramMayHang, another finding in
/// the same sources may keep a run of all of them from ending.
Expected<Method> chooseMethod(const Finding &F, bool ProgramMayHang);

/// Whether the fault of \p F may keep a kernel from ending.
bool mayHang(const Finding &F);

} // namespace culint

#endif
