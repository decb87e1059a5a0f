#ifndef CULINT_HOST_WITNESSRECORDER_H
#define CULINT_HOST_WITNESSRECORDER_H

#include "Exec/Machine.h"
#include "Host/PythonCalls.h"
#include "Host/WitnessRecord.h"
#include "Symbolic/Box.h"

namespace culint {

/// What a rule has found out about one fault.
struct Circumstances {
  PathCondition Path = nullptr;
  /// Null if the fault is the host's.
  const Launch *Run = nullptr;
  /// The variables that it has chosen. The others get values with which Path
  /// holds, and Also unless that is null.
  Box Values;
  const Term *Also = nullptr;
  /// The blockDim and gridDim to take where the launch's own are not known.
  std::optional<std::array<Wide, 6>> Sizes;
  /// The buffer that it is in, and the bytes that this is taken to have unless
  /// that is null.
  const Region *Buffer = nullptr;
  const Term *Extent = nullptr;
};

/// Turns the witnesses of one walk into records that outlast it.
class WitnessRecorder {
public:
  explicit WitnessRecorder(Machine &M) : M(M), Python(M) {}

  /// The walk starts at \p Function, which callers outside the build give \p
  /// Arguments.
  void startAt(Definition Function, const Call &Arguments, bool IsMain);
  /// The host branches on \p Condition.
  void noteDecision(const Term *Condition);
  void noteEffect(const EffectCall &E) { Python.noteEffect(E); }
  WitnessRecord record(const Circumstances &Fault) const;

private:
  Box complete(const Circumstances &Fault) const;
  std::optional<std::vector<std::string>> commandLine(const Box &Values) const;

  Machine &M;
  PythonCalls Python;
  /// From the first record on.
  mutable std::optional<WitnessRecord::Target> Whole;
  Definition Entry;
  Call Given;
  bool StartsProgram = false;
  /// The program has a use for fewer arguments than it reads.
  bool TestsCount = false;
};

} // namespace culint

#endif
