// A concrete run of the IR, which decides what the symbolic execution proposes.
//
// It shares the IR, the models and IR/Arithmetic.h with that, and nothing else.
// What it cannot know is *poison*, which spreads to all that is computed from
// it. A fault counts only if no poison goes into it.

#ifndef CULINT_REPLAY_REPLAY_H
#define CULINT_REPLAY_REPLAY_H

#include "Link/CodeCache.h"
#include "Link/Program.h"

namespace culint {

/// An instruction on the way to a fault: a call, a launch, or the fault itself.
struct RoutePoint {
  Definition In;
  Register At = 0;
};

/// What the run has when it comes to the last instruction of its route.
struct Arrival {
  /// An address, and the bytes that are used there.
  struct Range {
    bool IsNull = false;
    std::optional<Wide> Offset, Bytes, Extent;

    bool isOutside() const {
      return Offset && Bytes > 0 &&
             (*Offset < 0 || (Extent && *Offset + *Bytes > *Extent));
    }
  };

  /// For a launch: the grid and the block by axis, and the shared bytes. For a
  /// return: the result. None stands for poison.
  SmallVector<std::optional<Wide>, 7> Numbers;
  /// For a load, a store, a copy or a fill: its destination, then its source.
  SmallVector<Range, 2> Ranges;
  /// Of the launch that it is in.
  std::array<std::optional<Wide>, 3> Grid;
  /// The barriers of its block that the thread has passed; none if it has taken
  /// a branch on poison.
  std::optional<unsigned> Barriers;
  /// The value of a register in the function that it is in.
  function_ref<std::optional<Wide>(Register)> ValueOf;
};

struct ReplayRequest {
  /// From the entry point on.
  ArrayRef<RoutePoint> Route;
  /// By extendKey(). An input that is not here is poison.
  DenseMap<uint64_t, Wide> Inputs = DenseMap<uint64_t, Wide>();
  /// The threadIdx and the blockIdx of the thread to run, if the route has a
  /// launch.
  std::array<Wide, 6> Thread = {};
  /// The blockDim and gridDim to take where the launch's own are poison. If it
  /// is set, the kernel may also be run by itself.
  std::optional<std::array<Wide, 6>> Sizes;
  /// As Module::findInView takes it.
  unsigned DeviceView = 0;
  /// What that thread reads where the data in global memory is not known.
  std::optional<Wide> Datum;
  /// If there are any, the fault is that one of these operations wraps on the
  /// way.
  ArrayRef<const Instruction *> MustWrap;
  /// The entries of Block::Next that a branch on poison is to take.
  SmallVector<const void *, 4> Ways;
  /// By its first block: the iteration that a loop on the route skips ahead to.
  DenseMap<const void *, Wide> Iterations = DenseMap<const void *, Wide>();
  /// The program starts here, so its global variables have their first values.
  bool StartsProgram = false;
  function_ref<bool(Definition Variable)> IsNeverWritten;
  /// Unless null, it is asked each time the run comes to the end of the route.
  function_ref<bool(const Arrival &)> Faults;
};

/// The key of the input that is parameter \p Index of an entry point.
inline uint64_t keyOfParameter(size_t Index) { return extendKey(1, Index); }

/// Whether a run comes to the fault.
bool replay(const Program &P, CodeCache &Code, const ReplayRequest &Request);

} // namespace culint

#endif
