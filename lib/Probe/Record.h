// Results as JSON: on standard output, beside kept programs, and recorded in
// runtime_probes/results/.

#ifndef CULINT_PROBE_RECORD_H
#define CULINT_PROBE_RECORD_H

#include "Probe/Result.h"

#include "llvm/Support/JSON.h"

namespace culint::probe {

/// \p Findings, if there are any, are written under that name.
void writeJson(raw_ostream &OS, const Results &Seen,
               const llvm::json::Array &Findings = {});

Expected<Results> readResults(StringRef Path);

/// Adds \p Seen to the file for its GPU, driver, toolkit and flags among the
/// recorded results of the probes in \p Probes, and returns that file's path.
Expected<std::string> record(Results Seen, StringRef Probes);

/// All the recorded results of the probes in \p Probes.
Expected<std::vector<Results>> readRecorded(StringRef Probes);

llvm::json::Value toJSON(const Gpu &Device);
llvm::json::Value toJSON(const Compilers &Tools);

} // namespace culint::probe

#endif
