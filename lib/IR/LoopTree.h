#ifndef CULINT_IR_LOOPTREE_H
#define CULINT_IR_LOOPTREE_H

#include "IR/IR.h"

namespace culint {

/// The blocks from Head to Last. Blocks are in source order, so a loop is a
/// range of them; where two `goto` loops overlap, the first takes in the other.
struct Loop {
  /// A local that is declared outside the loop and set in it.
  struct Carried {
    uint32_t Local = 0;
    ScalarType Type;
    Name Spelling;
    /// If it is only ever set by `i += 4` or the like, that constant; for a
    /// pointer, in bytes.
    std::optional<int64_t> Step;
    /// It is set to itself plus something.
    bool Advances = false;
    /// If it is only ever set by `s /= 2`, `s <<= 1` or the like: that
    /// operation, and the bits by which it moves to the left.
    const Instruction *Scaling = nullptr;
    int Shift = 0;
  };

  BlockId Head = NoBlock, Last = NoBlock;
  SmallVector<Carried, 2> Locals;

  bool contains(BlockId Id) const { return Head <= Id && Id <= Last; }
};

/// What gives \p R, but for conversions; null for NoRegister.
const Instruction *withoutConversions(const Body &Code, Register R);

class LoopTree {
public:
  explicit LoopTree(const Body &Code);

  /// By head, so each loop comes before those in it.
  ArrayRef<Loop> loops() const { return Loops; }
  /// Null unless \p Id is the head of a loop.
  const Loop *headedBy(BlockId Id) const;

private:
  std::vector<Loop> Loops;
};

} // namespace culint

#endif
