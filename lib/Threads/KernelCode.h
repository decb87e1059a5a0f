// What the thread analysis works out about a device function before running it.

#ifndef CULINT_THREADS_KERNELCODE_H
#define CULINT_THREADS_KERNELCODE_H

#include "IR/Memory.h"
#include "Link/Program.h"
#include "Models/ThreadFunctions.h"
#include "Ptx/Code.h"

namespace culint {

/// The widest group of threads that some code may make wait for each other.
enum class Waits : uint8_t { Never, InWarp, InBlock };

struct KernelCode {
  /// The blocks from Head to Last.
  struct Loop {
    BlockId Head = NoBlock, Last = NoBlock;
    /// The first block after it to which it leads.
    BlockId Exit = NoBlock;
    Waits Within = Waits::Never;
    /// The locals that one pass may hand to the next.
    SmallVector<uint32_t, 4> Carried;

    bool contains(BlockId Id) const { return Head <= Id && Id <= Last; }
  };
  /// What a Call, a Global or a Function names.
  struct Target {
    Definition Is;
    /// None for a function whose code is followed.
    std::optional<ThreadRole> Role;
    Coordinate Tells = Coordinate::None;
    const KernelCode *Code = nullptr;
  };
  static constexpr uint32_t NoLoop = ~0U;

  Definition Function;
  std::vector<Loop> Loops;
  /// By block, the loop that it is the head of.
  std::vector<uint32_t> LoopAt;
  /// By instruction: the index of its target, of its slot, or in Body::Asm.
  std::vector<uint32_t> Indices;
  std::vector<Target> Targets;
  std::vector<const ptx::Code *> Ptx;
  uint32_t SlotCount = 0;
  /// By local: the instructions [first, second] at which it may be needed.
  std::vector<std::pair<Register, Register>> Lives;
  /// Of its callees too.
  Waits Within = Waits::Never;
  std::array<bool, 3> UsesAxis = {};

  const Body &body() const { return Function.S->Code; }
};

/// Makes each function's KernelCode once.
class KernelLibrary {
public:
  explicit KernelLibrary(const Program &P) : P(P) {}

  const KernelCode &codeOf(Definition Function);

private:
  KernelCode::Target findTarget(const KernelCode &From, const Instruction &I);
  void describe(KernelCode &Code);
  Waits describe(KernelCode &Code, Register At);

  const Program &P;
  std::deque<KernelCode> All;
  DenseMap<std::pair<const Module *, const Symbol *>, const KernelCode *> Known;
};

Waits waitsOf(const ptx::Instruction &I);

} // namespace culint

#endif
