// What the branches that a path has taken say of numbers that are not known.

#ifndef CULINT_PROGRAM_ASSUMPTIONS_H
#define CULINT_PROGRAM_ASSUMPTIONS_H

#include "Program/Contents.h"

namespace llvm {
class ConstantRange;
} // namespace llvm

namespace culint {

/// A path that contradicts itself is still followed, since two numbers are only
/// taken to be the same. It merely gives no findings.
class Assumptions {
public:
  /// The number that a branch tests.
  struct Subject {
    /// An Unknown's Number, with its unit.
    int64_t Identity = 0;
    /// Where it was read, if that was from memory.
    const Object *From = nullptr;
    int64_t Offset = 0;
    bool operator==(const Subject &) const = default;
  };

  /// \p Allowed is 64 bits wide. \p Depth is that of the call that branches.
  void assume(const Subject &Tested, const llvm::ConstantRange &Allowed,
              unsigned Depth);
  bool isContradicted() const { return IsContradicted; }

  /// Keeps what holds on both paths.
  void join(const Assumptions &Other);
  void forget(const Object &Changed, Span Where);
  void forgetGlobals();
  /// The many checks in callees would crowd out their callers' branches.
  void leaveCall(unsigned Depth);

private:
  /// That it lies in [Lower, Upper), which may wrap around.
  struct Bounds {
    Subject Of;
    uint64_t Lower, Upper;
    unsigned Depth;
    bool operator==(const Bounds &) const = default;
  };

  /// The oldest comes first.
  SmallVector<Bounds, 0> Known;
  bool IsContradicted = false;
};

} // namespace culint

#endif
