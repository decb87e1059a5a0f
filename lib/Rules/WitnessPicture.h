// The numbers of a witness that a report can draw: a buffer, a launch, and the
// threads that are at fault. What the witness leaves open is absent.

#ifndef CULINT_RULES_WITNESSPICTURE_H
#define CULINT_RULES_WITNESSPICTURE_H

#include "IR/Location.h"

#include <optional>
#include <vector>

namespace culint {

struct WitnessPicture {
  enum class Kind : uint8_t { Overrun, Uncovered, Race, Misaligned };
  /// What the offsets are into. In a Buffer they count bytes. In a Row of an
  /// array, and along a Size of the problem, they count elements.
  enum class Space : uint8_t { Buffer, Row, Size };

  /// The offset is Start + ThreadStep * threadIdx + BlockStep * blockIdx, in
  /// any thread that comes to the access.
  struct Layout {
    int64_t Start = 0, ThreadStep = 0, BlockStep = 0;

    void fields(auto &Visit) { Visit(Start, ThreadStep, BlockStep); }
  };

  /// Count threads in a row, from First on, whose offsets are Step apart.
  struct ThreadRun {
    int64_t First = 0, Count = 0, Offset = 0, Step = 0;

    void fields(auto &Visit) { Visit(First, Count, Offset, Step); }
  };

  struct Access {
    /// "reads", "writes", "updates" or "uses".
    Name Verb;
    Location Where;
    /// The threadIdx and then the blockIdx; empty for a call on the host.
    std::vector<int64_t> Index;
    std::optional<int64_t> Offset;
    int64_t Length = 0;
    /// The two below vary the thread and the block along this axis, and keep
    /// all else as the witness has it, the iterations of loops too.
    uint32_t Axis = 0;
    std::optional<Layout> Spread;
    /// The threads of the same block that are known to make the access too.
    std::vector<ThreadRun> Peers;
    bool IsInLoop = false;

    void fields(auto &Visit) {
      Visit(Verb, Where, Index, Offset, Length, Axis, Spread, Peers, IsInLoop);
    }
  };

  Kind Shows = Kind::Overrun;
  Space In = Space::Buffer;
  /// Empty if the code has no name for it.
  Name Buffer;
  bool IsShared = false;
  std::optional<int64_t> Extent;
  /// By axis; empty for a call on the host.
  std::vector<std::optional<int64_t>> Grid, Block;
  /// The code does not give the block's size, and this one was tried.
  bool TriesBlock = false;
  /// Two for a Race, in the order of the code; none if it shows Uncovered.
  std::vector<Access> Accesses;
  /// For Uncovered: the axis, and the elements that each block takes along it.
  uint32_t Axis = 0;
  int64_t Share = 0;
  /// For Misaligned.
  int64_t Alignment = 0;

  void fields(auto &Visit) {
    Visit(Shows, In, Buffer, IsShared, Extent, Grid, Block, TriesBlock,
          Accesses, Axis, Share, Alignment);
  }
};

} // namespace culint

#endif
