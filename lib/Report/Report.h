// The ways to write down the result of a check, one file each.

#ifndef CULINT_REPORT_REPORT_H
#define CULINT_REPORT_REPORT_H

#include "Driver/Driver.h"
#include "Probe/Result.h"

#include "llvm/Support/JSON.h"

namespace culint {

/// Findings in a compiler's style, in colour if \p OS has colours enabled. In
/// every format, a finding whose pair is in \p Probed carries its verdict.
void writeText(raw_ostream &OS, ArrayRef<Finding> Findings,
               const probe::Results &Probed = {});

/// In the shape that docs/formats.md describes.
void writeJson(raw_ostream &OS, const CheckResult &Result,
               const probe::Results &Probed = {});

/// A SARIF 2.1.0 log.
void writeSarif(raw_ostream &OS, const CheckResult &Result,
                const probe::Results &Probed = {}, bool WithSuppressed = true);

/// GitHub Actions' workflow commands, which become annotations.
void writeGitHub(raw_ostream &OS, const CheckResult &Result,
                 const probe::Results &Probed = {});

/// A GitLab Code Quality report.
void writeGitLab(raw_ostream &OS, const CheckResult &Result,
                 const probe::Results &Probed = {});

/// One page for a browser, which needs no other file.
void writeHtml(raw_ostream &OS, const CheckResult &Result,
               const probe::Results &Probed = {}, bool WithSuppressed = true);

/// The notes, a line for each incomplete unit, and the counts.
void writeSummary(raw_ostream &OS, const CheckResult &Result);

/// How each rule's checks have ended, and why the others stay unknown.
void writeCoverage(raw_ostream &OS, const CoverageCount &Covered);

/// The same in one line, which is empty if nothing was checked; and as numbers.
std::string summarise(const CoverageCount &Covered);
llvm::json::Object countsOf(const CoverageCount &Covered);

/// "unseen-code", and "a value comes from 'f', whose code culint does not see".
StringRef idOf(Reason Why);
std::string describe(const Cause &Why);
/// What would let culint decide the checks that \p Why leaves unknown.
StringRef adviceOn(const Cause &Why);

/// Where the run's time went, with the slowest units.
void writeTimings(raw_ostream &OS, Costs Spent);

/// One line about the run itself, as `culint: Label: Message`.
void writeRemark(raw_ostream &OS, StringRef Label, StringRef Message);

/// What became of \p Unit and why, as one sentence.
std::string describe(const IncompleteUnit &Unit);

/// `file:line:column`, or as much of it as \p Where has.
std::string describe(const Location &Where);

/// The lines that follow \p F's message: its steps, with paths from \p Root,
/// its help and its verdict. They are printable.
std::vector<std::string> detailsOf(const Finding &F, StringRef Root,
                                   const probe::Results &Probed);

/// The name of the pair of probes that shows \p F's pattern.
inline std::string pairOf(const Finding &F) {
  return (F.Of->Id + "/" + F.Pattern).str();
}

inline StringRef levelName(Level L) {
  return L == Level::Error ? "error" : "warning";
}

} // namespace culint

#endif
