// The thread analysis, as the rules see it. It runs each kernel for all threads
// of one block at once, with what each launch tells of sizes and arguments.

#ifndef CULINT_THREADS_THREADS_H
#define CULINT_THREADS_THREADS_H

#include "Host/Flow.h"
#include "Models/ThreadFunctions.h"
#include "Threads/Presence.h"

namespace culint {

/// What is known of one launch.
struct KernelLaunch {
  /// A scalar argument, or a member of one that is an object.
  struct Part {
    uint32_t Parameter = 0, Offset = 0, Size = 0;
    /// The integer; for an address, its offset in the allocation.
    int64_t Number = 0;
    /// For an address, that any multiple of this may be added.
    uint32_t Stride = 0;
    /// It is whatever number the block's size along this axis is.
    std::optional<unsigned> SameAsAxis;
    /// For an address, what made the allocation, and where.
    Name Allocator;
    Location Allocated;

    bool operator==(const Part &) const = default;
  };

  Definition Kernel;
  /// Nowhere, for a kernel of which no launch was seen.
  Location Where;
  /// Zero where it is not known.
  std::array<int64_t, 3> Grid = {}, Block = {};
  int64_t SharedBytes = 0;
  std::vector<Part> Arguments;
};

/// A place in the project's code, with the calls that lead to it.
struct Site {
  Location Where;
  /// Null in the kernel.
  const Site *Caller = nullptr;
  Name Function;
};

/// What a Form's Base stands for.
struct ThreadObject {
  Memory In = Memory::Unknown;
  /// Of the variable or the allocator.
  Name Spelling;
  Location Where;
  /// Zero if not known.
  int64_t Bytes = 0;
  /// As Object::IsInspected.
  bool IsInspected = false;
};

struct MemoryAccess {
  enum class Kind : uint8_t { Read, Write, Atomic };
  Kind K = Kind::Read;
  Form Address;
  uint32_t Size = 0;
  /// What the hardware asks of the address.
  uint32_t Alignment = 1;
  bool IsVolatile = false;
  Form Stored;
  /// For a member of a class: its offset, and the alignment of the class.
  uint32_t MemberOffset = 0, ClassAlignment = 0;
};

/// What orders the accesses of different threads.
enum class Barrier : uint8_t {
  /// `__syncthreads` and its like, to which all threads must come at one place.
  Block,
  /// PTX's, which threads may come to at different places.
  Counted,
  /// The threads of a warp run it together.
  Warp,
  /// It may order any accesses: a barrier object, a flag, or unknown code.
  Unknown,
};

/// A call of a function that takes a mask of lanes.
struct WarpCall {
  Name Function;
  ThreadRole Role;
  Form Mask;
  /// For a shuffle. The first says from which lane, in the way of its role.
  Form Lane, Width;
};

/// Where a value comes from, for as long as it is only copied. A product stays
/// the origin of the 32-bit sums and products that it is a part of.
struct Origin {
  Site At;
  /// Null for a product.
  const WarpCall *Shuffle = nullptr;
  const Presence *Threads = nullptr;
  /// For a product: its type now, and whether it has been kept in a variable.
  bool IsSigned = false;
  bool IsKept = false;
};

/// The point that a run has come to.
class ThreadPoint {
public:
  virtual const KernelLaunch &launch() const = 0;
  /// Whether the block's shape is only a likely one, for want of the real one.
  virtual bool isTrial() const = 0;
  virtual Presences &presences() = 0;
  virtual const Presence *present() const = 0;
  virtual Site here() const = 0;
  /// The last branch at which those present and others may have parted.
  virtual Location lastFork() = 0;
  virtual const ThreadObject &object(ObjectId Id) = 0;

  /// Runs \p Action at the end of the run, unless its shape turns out not to
  /// suit the kernel. Forms, presences and sites last until then.
  virtual void onceSettled(llvm::unique_function<void()> Action) = 0;

  ThreadTerms &terms() { return presences().Numbers.Terms; }

protected:
  ~ThreadPoint() = default;
};

/// The two sides of a branch are seen one after the other, and a loop for its
/// first passes.
class ThreadObserver {
public:
  virtual ~ThreadObserver() = default;

  virtual void onStart(ThreadPoint &) {}
  virtual void onMemory(ThreadPoint &, const MemoryAccess &) {}
  virtual void onBarrier(ThreadPoint &, Barrier) {}
  /// Those present go on with passes of a loop that are not followed, and that
  /// may have barriers.
  virtual void onPassesSkipped(ThreadPoint &) {}
  virtual void onWarpCall(ThreadPoint &, const WarpCall &) {}
  /// The result of a shuffle is computed with, or stored.
  virtual void onShuffleUsed(ThreadPoint &, const Origin &) {}
  /// A product of indices goes from 32 bits to 64, in a subscript or otherwise.
  virtual void onWidened(ThreadPoint &, const Form &, const Origin &,
                         bool /*IsSubscript*/) {}
};

/// Gathers a program's launches while its values are followed.
class ThreadAnalysis : public FlowObserver {
public:
  void onLaunch(FlowPoint &At, const Launch &Run) override;

  /// Runs each launch that differs from the others, and then each kernel in
  /// \p New of which none was seen.
  std::vector<Shortfall> run(const Program &P, const Portion &New,
                             ArrayRef<ThreadObserver *> Observers);

private:
  std::vector<KernelLaunch> Launches;
  DenseMap<const Symbol *, SmallVector<size_t, 2>> ByKernel;
};

} // namespace culint

#endif
