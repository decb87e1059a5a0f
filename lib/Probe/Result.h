// What became of some pairs on one machine, as plain data.

#ifndef CULINT_PROBE_RESULT_H
#define CULINT_PROBE_RESULT_H

#include "Probe/Pair.h"

#include <optional>

namespace culint::probe {

struct Gpu {
  std::string Name;
  /// "sm_90".
  std::string Arch;
  std::string Driver;
  /// Kernels can read memory from malloc, as with HMM or ATS.
  bool PageableAccess = false;

  bool operator==(const Gpu &) const = default;
};

struct Compilers {
  /// nvcc's version: "13.0.88".
  std::string Cuda;
  /// The first line of the host compiler's --version.
  std::string Host;
  /// Empty for nvcc's default.
  std::string Arch;
  /// What the user adds to each nvcc command.
  std::vector<std::string> Flags;

  bool operator==(const Compilers &) const = default;
};

struct Setup {
  /// Nothing if no GPU was used.
  std::optional<Gpu> Device;
  Compilers Tools;

  bool operator==(const Setup &) const = default;
};

/// Only the fixed side of a reproducer may be absent.
enum class Outcome : uint8_t { Built, Passed, Failed, Absent };
constexpr std::array<StringLiteral, 4> OutcomeNames = {"built", "passed",
                                                       "failed", "absent"};

/// What one side did.
struct Observation {
  Outcome Did = Outcome::Built;
  /// Where it failed, if it did.
  Stage At = Stage::Run;
  /// The one line that tells most. For a side that was only built, why it was
  /// not run.
  std::string Evidence;
  /// For a run of a reproducer: it has shown the finding's own fault; and the
  /// digests of its results, if those are the same each time.
  bool ShowsFault = false;
  std::string Digest;
  /// How far those runs have come: "an allocation", "kernel 'scale'".
  std::vector<std::string> Reached;
};

/// From best to worst.
enum class Verdict : uint8_t {
  Confirmed,
  /// The fault failed as stated with no need of a GPU, and the fix was built
  /// but not run.
  FaultConfirmed,
  Skipped,
  NotReproduced,
  FailedDifferently,
  FixFailed,
};
constexpr std::array<StringLiteral, 6> VerdictNames = {
    "confirmed",      "fault-confirmed",    "skipped",
    "not-reproduced", "failed-differently", "fix-failed"};

struct PairResult {
  std::string Name;
  /// The pair's hash when it was built.
  std::string Hash;
  /// "2026-12-25", in UTC.
  std::string Date;
  Observation Faulty;
  Observation Fixed;
  Verdict Is = Verdict::Skipped;
  /// For all but Confirmed, what stands in the way.
  std::string Reason;
};

struct Results {
  Setup On;
  /// Sorted by name.
  std::vector<PairResult> Pairs;
  bool AreReproducers = false;

  const PairResult *find(StringRef Name) const {
    auto It = llvm::find_if(Pairs, [&](auto &R) { return R.Name == Name; });
    return It == Pairs.end() ? nullptr : &*It;
  }
};

inline StringRef nameOf(Stage S) { return StageNames[llvm::to_underlying(S)]; }
inline StringRef nameOf(Outcome O) {
  return OutcomeNames[llvm::to_underlying(O)];
}
inline StringRef nameOf(Verdict V) {
  return VerdictNames[llvm::to_underlying(V)];
}

} // namespace culint::probe

#endif
