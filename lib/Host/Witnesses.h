#ifndef CULINT_HOST_WITNESSES_H
#define CULINT_HOST_WITNESSES_H

#include "Exec/Machine.h"
#include "Host/ProgramNotes.h"
#include "Kernel/ThreadQuery.h"
#include "Replay/Replay.h"
#include "Symbolic/Search.h"

#include <set>

namespace culint {

/// Decides whether a fault that the walk has met is one that a run can meet.
///
/// The branches on the way must hold for some inputs. A branch that cannot be
/// decided may be there to keep the bad value away, as in
/// `if (backend == "cuda") launch(p); else loop(p);`. So under one, a fault
/// counts only if no other arm has a right use for that value.
class Witnesses {
public:
  Witnesses(Machine &M, ProgramNotes &Notes) : M(M), Notes(Notes) {}

  /// Where the walk was.
  struct Point {
    PathCondition Path = nullptr;
    /// The host's instruction, which for device code is the launch.
    const Instruction *Site = nullptr;
    /// The depth of the project's function that it is in.
    unsigned Depth = 0;
  };
  Point here() const;
  std::vector<RoutePoint> route() const;

  /// The host accesses, copies, frees, calls or hands on \p Pointer here.
  void noteUse(const Value &Pointer);
  void noteLaunch();
  void noteFault(const Value &Option);

  // These are for when the walk has ended.
  Conclusion searchPointer(const Point &At, const Value &Option, bool IsMixed);
  /// On success, \p Values has the witness.
  Conclusion searchNumbers(const Point &At, ArrayRef<RoutePoint> Route,
                           const NumberFault &Fault, Box &Values);

  Conclusion searchAccess(const Launch *Run, unsigned DeviceView,
                          ArrayRef<RoutePoint> Route, AccessFault Fault,
                          Box &Values);

  bool reruns(const Launch *Run, unsigned DeviceView,
              ArrayRef<RoutePoint> Route, const Rerun &Wanted);
  /// As KernelAnalysis::Replayer. \p ToLaunch is the host's part of the route.
  bool replaysThreads(const KernelSummary &Kernel,
                      ArrayRef<RoutePoint> ToLaunch,
                      const LaunchWitness &Witness, bool InOnePhase);

  /// The walk started at `main`, or in the middle of a function.
  bool StartsProgram = false, IsOfPart = false;

private:
  /// The assumptions of \p Path after \p Skipped that \p Values do not decide.
  static SmallVector<const Assumption *>
  undecided(PathCondition Path, uint32_t Skipped, const Box &Values);
  bool areExclusive(PathCondition Own, ArrayRef<const Assumption *> Open,
                    PathCondition Other);
  bool isKeptAway(const Point &At, const Value &Option,
                  ArrayRef<const Assumption *> Open);
  /// \p Request has its route, its thread and its test.
  bool replays(ReplayRequest Request, const Box &Values);

  Machine &M;
  ProgramNotes &Notes;
  DenseMap<const Region *, SmallVector<Point, 2>> Uses;
  DenseSet<std::pair<const Region *, const Instruction *>> Faults;
  /// The kinds of memory that come to a place by one side of a branch.
  DenseMap<std::pair<const void *, const Instruction *>, uint16_t> Arrivals;
  std::vector<Point> Launches;
};

/// "rows", or "matrix.rows" for a member of a caller's object.
std::string spellingOf(const FreeVariable &Input);

/// "n = 1000 and rows = 3", of the inputs in \p Values that have a name and are
/// not as they usually are.
std::string describeInputs(const Box &Values);

} // namespace culint

#endif
