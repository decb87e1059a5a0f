// The link between culint's findings and the pairs that show their patterns.

#ifndef CULINT_PROBE_FINDINGS_H
#define CULINT_PROBE_FINDINGS_H

#include "Probe/Result.h"

#include "llvm/Support/JSON.h"

namespace culint::probe {

/// Said once under the verdicts of any findings.
constexpr StringLiteral WhatProbesShow =
    "a probe confirms a pattern with its own test programs; your program was "
    "not run";

/// The property of a SARIF result that names its pair.
constexpr StringLiteral PairProperty = "probe";

/// The key of a finding's fingerprint.
constexpr StringLiteral FingerprintKind = "culint/v1";

/// The property of a SARIF result that holds its verdict, and its value.
constexpr StringLiteral VerdictProperty = "probeResult";
llvm::json::Value verdictProperty(const PairResult &R, const Results &Seen);

/// A SARIF log from `culint check`. Results that name no pair are left alone.
class FindingsLog {
public:
  static Expected<FindingsLog> read(StringRef Path);

  /// The pair of each finding.
  std::vector<std::string> pairNames() const;

  /// Gives each finding the verdict on its pair, or on its reproducer among \p
  /// Pairs. One that has none is from then on only in the SARIF.
  void attach(const Results &Seen, ArrayRef<Pair> Pairs);

  /// Each finding's place, message and verdict.
  void writeText(raw_ostream &OS) const;
  llvm::json::Array findings() const;
  void writeSarif(raw_ostream &OS) const;

private:
  /// On the heap, so that moving the log leaves Findings valid.
  std::unique_ptr<llvm::json::Value> Log;
  std::vector<llvm::json::Value *> Findings;
};

} // namespace culint::probe

#endif
