#ifndef CULINT_EXEC_BLOCKWALKER_H
#define CULINT_EXEC_BLOCKWALKER_H

#include "Exec/Machine.h"

namespace culint {

/// The one fixpoint iterator: it walks a function's blocks in source order, so
/// paths meet before they go on, and a loop settles before it is left.
class BlockWalker {
public:
  BlockWalker(Machine &M, Frame &F)
      : M(M), F(F), Flow(M.Code.flowOf(F.code())) {}

  /// A path that waits at a block. NoBlock stands for the function's return.
  struct Edge {
    BlockId To;
    PathState State;
  };
  using Edges = SmallVector<Edge, 2>;

  /// One walk through a loop's body, or through the whole function.
  struct Pass {
    /// Null for the whole function.
    const Loop *Of = nullptr;
    /// The iteration that it stands for, unless it is one that is known.
    const Term *Counter = nullptr;

    /// The serial of the last region from before it began.
    uint32_t LastRegion = 0;
    Edges Exits;
    std::optional<PathState> Back;
    /// The loop's own test: what holds if it stays, and how far apart the two
    /// sides are if both are known.
    const Term *Stays = nullptr;
    std::optional<Wide> Gap;
    bool HasTest = false;
    /// The ways out that were taken, and whether the first was from the head.
    unsigned ExitCount = 0;
    bool LeavesAtHead = false;
  };

  /// Runs from \p Start until each path has left the pass or gone round.
  void run(Pass &P, Edge Start, bool StopsAfterOne = false);
  /// Joins \p New with the edge that waits at the same block, if there is one.
  void add(Edges &All, Edge New);

  Machine &M;
  Frame &F;

private:
  void runBlock(BlockId Id, Pass &P, Edges &Waiting);
  void branch(BlockId Id, Pass &P, Edges &Waiting);
  void noteTest(const Block &B, Pass &P, unsigned Staying, const Term *&Holds);
  void send(Edge Next, BlockId From, Pass &P, Edges &Waiting);

  const ControlFlow &Flow;
};

/// Walks all iterations of \p L, and gives the ways out of it.
BlockWalker::Edges runLoop(BlockWalker &Walker, const Loop &L, PathState Entry);

} // namespace culint

#endif
