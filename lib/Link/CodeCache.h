#ifndef CULINT_LINK_CODECACHE_H
#define CULINT_LINK_CODECACHE_H

#include "IR/LoopTree.h"
#include "Models/Expansion.h"

#include "llvm/Support/xxhash.h"

namespace culint {

/// What the engines ask about the shape of one function.
struct ControlFlow {
  explicit ControlFlow(const Body &Code);

  /// Whether successor \p Way of \p From only ends the program or the function,
  /// as the failing side of a check does, while the other side goes on.
  bool givesUp(const Block &From, unsigned Way) const;
  bool endsProgram(BlockId Id) const {
    return !MayReturn[Id] && DeadEnds[Id] != UINT32_MAX;
  }

  LoopTree Loops;

private:
  /// By block: the instructions until the code ends, if it is a short dead end.
  std::vector<uint32_t> DeadEnds;
  std::vector<bool> MayReturn;
};

/// Works out each function's control flow, and expands each model, once.
class CodeCache {
public:
  const ControlFlow &flowOf(const Body &Code);
  /// Null if the library's \p Function has no model.
  const ExpandedModel *modelOf(const Symbol &Function);

private:
  DenseMap<const Body *, std::unique_ptr<ControlFlow>> Flows;
  DenseMap<const Symbol *, std::unique_ptr<ExpandedModel>> Models;
};

/// Names an instruction under a chain of calls, or a place in an input. The
/// walk and the replay make the same keys, and so agree on which input is
/// which.
inline uint64_t extendKey(uint64_t Key, uint64_t Part) {
  Key = (Key ^ (Part + 1)) * 0x9E3779B97F4A7C15;
  // The top values are DenseMap's own.
  return (Key ^ Key >> 31) >> 1;
}

/// The key of what \p Local is after \p L, in the call with the key \p Call.
inline uint64_t keyOfCarried(uint64_t Call, const Loop &L,
                             const Loop::Carried &Local) {
  return extendKey(extendKey(~Call, L.Head), Local.Local);
}

inline uint64_t keyOfText(Name Text) {
  return Text ? extendKey(llvm::xxh3_64bits(Text.str()), 0) : 0;
}

} // namespace culint

#endif
