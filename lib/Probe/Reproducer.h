// The folders that `culint reproduce` writes. Each is run as a pair is, but has
// the user's own code, and may lack a fixed side.

#ifndef CULINT_PROBE_REPRODUCER_H
#define CULINT_PROBE_REPRODUCER_H

#include "Probe/Pair.h"

namespace culint::probe {

constexpr StringLiteral ExpectationFile = "reproducer.yaml";
/// Beside a side's BuildScript: the commands that run it; and the project's
/// files.
constexpr StringLiteral RunScript = "run.sh", ProjectFolder = "src/";
/// Beside the rules' folders: the findings that have a reproducer.
constexpr StringLiteral FindingsFile = "findings.sarif";
constexpr StringLiteral Sanitizer = "compute-sanitizer";

/// Unlike readTextFile, it keeps each byte.
Error readBytes(const Twine &Path, std::string &Into);

void writeExpectation(raw_ostream &OS, Expectation Wanted);

/// As loadPairs. Unless \p Project is empty, each fixed side has that folder's
/// files.
Expected<std::vector<Pair>> loadReproducers(StringRef Folder,
                                            ArrayRef<std::string> Names,
                                            StringRef Project);

} // namespace culint::probe

#endif
