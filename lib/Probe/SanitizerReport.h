#ifndef CULINT_PROBE_SANITIZERREPORT_H
#define CULINT_PROBE_SANITIZERREPORT_H

#include "Support/LLVM.h"

#include <vector>

namespace culint::probe {

/// One fault that compute-sanitizer has printed.
struct SanitizerReport {
  struct Place {
    /// The sanitizer may leave out its folders.
    StringRef File;
    unsigned Line = 0;
  };

  /// "Invalid __global__ write of size 4 bytes".
  StringRef Title;
  /// Those of its frames, on the device and on the host.
  std::vector<Place> Places;
};

/// Those in \p Output that name a place.
std::vector<SanitizerReport> readSanitizerReports(StringRef Output);

} // namespace culint::probe

#endif
