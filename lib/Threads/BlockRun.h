// One run of the thread analysis: one kernel, one launch, one shape of block.

#ifndef CULINT_THREADS_BLOCKRUN_H
#define CULINT_THREADS_BLOCKRUN_H

#include "Threads/KernelCode.h"
#include "Threads/ThreadStack.h"
#include "Threads/Threads.h"

namespace culint {

class BlockRun final : ThreadPoint {
public:
  BlockRun(KernelLibrary &Library, const KernelLaunch &Given,
           ThreadTerms &Terms, bool IsTrial,
           ArrayRef<ThreadObserver *> Observers)
      : Library(Library), Given(Given), Terms(Terms), IsTrial(IsTrial),
        Observers(Observers), Numbers(Terms), Sets(Numbers) {}

  /// False if the shape is a trial, and one that the kernel was not made for.
  bool run();
  int64_t steps() const { return Steps; }
  const std::optional<Shortfall> &shortfall() const { return Met; }

private:
  using Loop = KernelCode::Loop;

  /// Threads that go the same way, and what they hold.
  struct Path {
    const Presence *Threads = nullptr;
    /// The last is the function's result.
    std::vector<Form> Locals;
    ThreadStack Memory;
  };

  struct Waiting {
    /// Twice the block; for another pass, one more than twice the loop's last.
    uint32_t Turn;
    BlockId To;
    Path Carried;
  };

  struct Progress {
    unsigned Passes = 0;
    int64_t Began = 0;
    /// At the head, in the last pass.
    const Condition *Newest = nullptr;
    bool IsUndecided = false, IsGeneral = false, IsEnding = false;
    /// For each carried local, what it held in the last two passes.
    SmallVector<std::array<Form, 2>, 4> History;
  };

  struct Frame {
    const KernelCode &Code;
    ArrayRef<Form> Arguments;
    Form Result;
    Frame *Caller = nullptr;
    /// Where the project's code has called it; its own Where is not set.
    Site Within;
    bool IsProjectCode = true;
    ObjectId FirstSlot = 0;
    size_t FirstRegister = 0;
    const Instruction *At = nullptr;
    /// The latest turn first.
    SmallVector<Waiting, 2> Queue;
    SmallVector<Progress, 1> Loops;
  };

  struct Storage : ThreadObject {
    const KernelCode *Function = nullptr;
    Coordinate Tells = Coordinate::None;
    /// The step at which it was last written.
    int64_t Written = 0;
    /// A pointer that is no longer followed may change it at any time.
    bool IsLost = false;
  };

  /// Objects from here on are in the threads' own memory.
  static constexpr ObjectId FirstOwn = 1 << 11;

  const KernelLaunch &launch() const override { return Given; }
  bool isTrial() const override { return IsTrial; }
  Presences &presences() override { return Sets; }
  const Presence *present() const override { return Now.Threads; }
  Site here() const override;
  Location lastFork() override;
  const ThreadObject &object(ObjectId Id) override { return storage(Id); }
  void onceSettled(llvm::unique_function<void()> Action) override {
    Unsettled.push_back(std::move(Action));
  }

  Form operator[](Register R) const {
    return R == NoRegister ? Form::of(Form::Kind::Literal)
                           : Registers[Top->FirstRegister + R];
  }
  /// A variable whose function has returned is no object.
  Storage &storage(ObjectId Id) {
    if (Id < FirstOwn)
      return Outer[Id];
    return Id - FirstOwn < Own.size() ? Own[Id - FirstOwn] : Outer[0];
  }
  bool isAlive() const { return Now.Threads != Sets.None; }

  // BlockRun.cpp
  Form enter(const KernelCode &Code, ArrayRef<Form> Arguments, Form Result);
  bool mayEnter(const KernelCode &Code);
  bool isPastLimit();
  void runBlocks();
  BlockId leave(BlockId Id);
  void send(BlockId From, BlockId To, Path Carried);
  void wait(uint32_t Turn, BlockId To, Path Carried);
  void join(Path &Into, const Path &From, Register At);
  Form joinValues(const Form &A, const Presence *WithA, const Form &B,
                  const Presence *WithB);
  bool startPass(BlockId Head, bool IsFirst);
  void forgetPasses(const Loop &L, const Progress &SoFar, bool KeepsCounters);
  void cut(BlockId Head);

  // BlockRunValues.cpp
  std::vector<Form> bindArguments(const Body &Kernel);
  Form execute(const Instruction &I, Register At);
  Form addressOfSymbol(const KernelCode::Target &Named);
  Form newObject(Storage New);
  Form coordinate(Coordinate Which, unsigned Axis);
  Form number(const Form &Value);
  Form truth(const Presence *Holds);
  Form binary(const Instruction &I, const Form &A, const Form &B);
  Form compare(BinaryOperator Operator, Form A, Form B, IntegerType Type);
  Form convert(const Instruction &I, const Form &A);
  Form element(const Instruction &I, const Form &Base, const Form &Index);
  uint16_t addOrigin(const Origin &New);
  Form kept(Form Value);
  void use(const Form &Value);

  // BlockRunMemory.cpp
  MemoryAccess describe(const Instruction &I, MemoryAccess::Kind K,
                        Register Address) const;
  void announce(const MemoryAccess &Access);
  int64_t &lastWrite(const Form &Address);
  Form load(const MemoryAccess &Access);
  void store(const MemoryAccess &Access);
  void copy(const MemoryAccess &To, const MemoryAccess &From);
  std::optional<ThreadStack::Place> placeOf(const Form &Address, int64_t Size);
  void overwrite(const Form &Address, int64_t Size, const Form &Value);
  void forget(const Form &Address);
  void lose(const Form &Address);
  Form polled();
  void checkFit(const Form &Offset, int64_t Last);

  // BlockRunCalls.cpp
  Form call(const Instruction &I, const KernelCode::Target *Callee);
  Form callLibrary(const Instruction &I, const Symbol *Callee, ThreadRole Role,
                   ArrayRef<Form> Arguments);
  Form callUnfollowed(const Instruction &I, ArrayRef<Form> Arguments,
                      bool IsPure);
  Form callNumber(const Instruction &I, ArrayRef<Form> Arguments);
  Form callWarp(Name Function, ThreadRole Role, ArrayRef<Form> Arguments);
  Form callGroup(const Instruction &I, ThreadRole Role, int64_t TileSize,
                 const Form &Group);
  Form extreme(bool IsMinimum, const Form &A, const Form &B);
  void synchronise(Barrier Kind);

  // BlockRunAsm.cpp
  class PtxRun;
  void runAsm(const Instruction &I, uint32_t Index);

  KernelLibrary &Library;
  const KernelLaunch &Given;
  ThreadTerms &Terms;
  const bool IsTrial;
  ArrayRef<ThreadObserver *> Observers;
  Forms Numbers;
  Presences Sets;

  Path Now;
  Frame *Top = nullptr;
  std::vector<Form> Registers;
  int64_t Steps = 0;
  DenseSet<const KernelCode *> Entered;
  /// The first limit that was met, and whether one has ended the run.
  std::optional<Shortfall> Met;
  bool IsCutShort = false;
  /// The shape does not suit the kernel.
  bool IsMisfit = false;
  /// The branches at which threads have parted, with those that came to each.
  std::vector<std::pair<Location, const Presence *>> Forks;

  std::deque<Storage> Outer = std::deque<Storage>(1);
  std::vector<Storage> Own;
  DenseMap<const UniformSum *, int64_t> WrittenThrough;
  /// Dynamic shared memory is one object, with no symbol.
  DenseMap<const Symbol *, ObjectId> Symbols;
  std::array<Form, 3> BlockIndex, GridSize;
  /// Some tile is a part of another, so its number among its kind is not known.
  bool HasNestedTiles = false;

  /// The first stands for none, and the second for a value that was polled.
  static constexpr uint16_t Polled = 1;
  std::deque<Origin> Origins = std::deque<Origin>(2);
  llvm::BumpPtrAllocator Arena;
  std::vector<llvm::unique_function<void()>> Unsettled;
};

} // namespace culint

#endif
