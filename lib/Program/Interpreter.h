// One run of the flow analysis, from one entry point.

#ifndef CULINT_PROGRAM_INTERPRETER_H
#define CULINT_PROGRAM_INTERPRETER_H

#include "Facts/StreamFunctions.h"
#include "Program/CallContext.h"
#include "Program/DeviceWrites.h"
#include "Program/Flow.h"
#include "Program/Handles.h"
#include "Program/ProgramNotes.h"
#include "Program/PtxRegisters.h"
#include "Program/Store.h"

namespace culint {

inline constexpr int64_t PointerSize = sizeof(void *);

class Interpreter final : FlowPoint {
public:
  Interpreter(ProgramNotes &Notes, ArrayRef<FlowObserver *> Observers)
      : Notes(Notes), Observers(Observers) {}

  /// With global variables as the program starts.
  void runMain(Definition Main);
  /// With nothing known of the arguments, or of the globals that may change.
  void runAlone(Definition Entry, Side On);

private:
  using Action = llvm::unique_function<void()>;

  struct State {
    Store Memory;
    std::vector<Value> Locals;
  };

  struct Frame {
    Definition Function;
    Side On = Side::Host;
    const Call *Given = nullptr;
    Frame *Caller = nullptr;
    CallContext *Context = nullptr;
    unsigned Depth = 0;
    ProgramNotes::Budget *Pays = nullptr;
    const Launch *Under = nullptr;

    const Instruction *At = nullptr;
    BlockId InBlock = 0;
    std::vector<Value> Registers;
    std::vector<Value> Locals;
    SmallVector<Object *, 8> Slots;
    std::vector<std::pair<BlockId, Action>> Unsettled;
    std::optional<Store> Exit;
    Value Returned = Value::unset();

    const Body &code() const { return Function.S->Code; }
    Value operator[](Register R) const {
      return R == NoRegister ? Value() : Registers[R];
    }
  };

  const Program &program() const override { return Notes.P; }
  const Module &module() const override { return *Top->Function.In; }
  Side side() const override { return Top->On; }
  Location here() const override;
  const Symbol &function() const override;
  std::vector<Location> callsFrom(unsigned Depth) const override;
  bool isGuarded(const Value &Pointer) const override;
  const Launch *launch() const override { return Top->Under; }
  bool isDeadCode() override;
  void onceSettled(Action Later) override;

  // Interpreter.cpp
  void defer(Action Later);
  Value execute(const Instruction &I);
  Value addressOfSymbol(const Instruction &I);
  Value load(const Instruction &I);
  void store(const Instruction &I);
  Value dimensions(ArrayRef<Value> Sizes);
  Name nameOfPlace(Register Address) const;
  Value traced(const Value &V, Step::Kind K, Name Subject, Name Detail = {});

  // InterpretBlocks.cpp
  Value runBody(Frame &F);
  void runBlocks(Frame &F);
  void enterBlock(Frame &F, const ProgramNotes::Loops &Loops);
  std::optional<Assumptions::Subject> subjectOf(Register R) const;
  void assume(Register Condition, Assumptions &IfTrue,
              Assumptions &IfFalse) const;
  void noteFork(unsigned Way, Store &Taken);
  bool joinStores(Store &Into, const Store &From,
                  const Block *LoopEnd = nullptr);

  // InterpretCalls.cpp
  Value call(const Instruction &I);
  Value callEach(const Value &Callee, const Call &C);
  Value callVirtual(const Instruction &I, Call C);
  Value callFunction(Definition Callee, Call C);
  Value enter(Definition Callee, Side On, const Call &C,
              const Launch *Under = nullptr);
  bool mayEnter(Definition Function, Side On);
  /// Foreign code is another's, but in no system header.
  Value callUnknown(const Call &C, bool IsProjectCode, bool IsForeign = false);
  void touch(const KnownFunction &Known, const Symbol &Callee, const Call &C);
  Launch configuration(const Value &Grid, const Value &Block,
                       const Value &SharedBytes);
  void launchEach(const Value &Kernel, const Launch &How,
                  function_ref<Call(const Symbol &)> ArgumentsFor);
  void launchKernel(Launch How, Call C);
  void runKernel(const Launch &Started, Call C);
  Value tableOf(const Value &Address, bool IsForBase);
  /// Runs \p Take for each of \p Count paths from here, and joins them.
  Value onEachPath(size_t Count, function_ref<Value(size_t)> Take);

  // InterpretAsm.cpp
  Value runAsm(const Instruction &I, const Call &C);
  bool runPtx(const ptx::Instruction &I, PtxRegisters &Registers,
              AsmVisit &Visit);
  bool isInitialised(const Value &Address, int64_t Size);
  Value convertAddress(const Value &Address, Memory To, Name By);
  Value testAddress(const Value &Address, Memory Like) const;
  CallPath callPath() const;
  void noteDeviceWrite(const Value &Address, int64_t Size);

  // InterpretStreams.cpp
  /// Returns whether that is all that the library's \p Callee does.
  bool orderCall(const Symbol &Callee, const Call &C);
  /// \p Given, with null as the running code means it.
  Value streamHandle(const Value &Given, Name Callee) const;
  Object &newHandle(const Value &Into, Name By);
  void enqueue(const Stream &On);
  void waitFor(QueueSet Queues, Name By);
  void mayWaitForAll();
  void orderEvent(StreamRole Does, const Stream &On, const Value &Event,
                  Name By);
  void launchGraph(const Stream &On, const Value &Handle, Name By);
  /// On taking successor \p Way of the running block's branch.
  void takeBranch(unsigned Way, Store &Taken) const;
  bool leavesLoop(unsigned Way) const;
  bool mayReturnBy(unsigned Way) const;

  // InterpretWork.cpp
  std::optional<BufferUse> shownHere(std::optional<BufferUse> Own) const;
  void noteUse(const Value &Address, int64_t Size, Use How, Name By = {});
  void noteRangeReads(const StreamFunction &F, const Symbol &Callee,
                      const Call &C);
  void noteHostRead(const std::optional<BufferUse> &Read, Name By);
  void startKernel(const Launch &How, const Call &C);
  void startTransfer(const StreamFunction &F, const Symbol &Callee,
                     const Stream &On, const Call &C);
  void startWork(Work What, ArrayRef<BufferUse> Uses);
  const Work &keepWork(Work New, ArrayRef<BufferUse> Uses);
  bool isSharedWithHost(const Object &Buffer) const;
  Value pointerIn(const Call &C, size_t Index);
  Value endOfCopy(const Value &Parameters, unsigned Axes,
                  CopyParameters::End End);

  // LibraryModels.cpp
  Value callKnown(const KnownFunction &Known, const Symbol &Callee,
                  const Call &C);
  Value copyVolume(const Symbol &Callee, const Call &C);
  /// To and from, with any symbol as the device's address.
  std::pair<Value, Value> endsOfCopy(const KnownFunction &Known, const Call &C);
  void copy(const KnownFunction &Known, const Symbol &Callee, const Call &C);
  void callOnDevice(const Value &Function, Name By);
  Value callAlgorithm(Definition Algorithm, const Call &C);
  void launchIndirectly(const KnownFunction &Known, const Symbol &Callee,
                        const Call &C);
  Value allocate(Memory In, Name By, const Value &Bytes,
                 Value Holds = Value::unset());
  Value give(const Value &Pointer, const Call &C);

  // ContainerModels.cpp
  Value callContainer(const KnownFunction &Known, const Symbol &Callee,
                      const Call &C);
  Value elementsOf(const KnownFunction &Known, const Symbol &Callee,
                   const Value &Container);
  Memory memoryFor(const KnownFunction &Known, const Symbol &Callee);
  void constructElement(const Symbol &Callee, const Value &Block);
  void addElements(const KnownFunction &Known, const Symbol &Callee,
                   const Call &C, const Value &Block);
  void assignContainer(const KnownFunction &Known, const Symbol &Callee,
                       const Call &C);

  // InterpretMemory.cpp
  Value addressOf(Object &Target);
  Object &objectHere(Memory In, unsigned Which = 0);
  Value newSlot(unsigned Which = 0);
  void activate(Object &O, std::shared_ptr<const Contents> Initially);
  void release(Object &O);
  Object *global(Definition Variable);
  void initialise(Object &Variable);
  const Contents &contentsOf(const Object &O) const;
  void update(const Value &Address, int64_t Size,
              function_ref<void(Contents &, Span, bool IsCertain)> Change);
  Value read(const Value &Address, int64_t Size) override;
  /// Tells the observers, and returns \p Address.
  Value accessed(const Value &Address, Name By = {});
  /// Gives an unknown number an identity.
  Value identified(Value V) const;
  void write(const Value &Address, int64_t Size, const Value &V);
  Contents extract(const Value &Address, int64_t Size);
  void paste(const Value &Address, int64_t Size, const Contents &Bytes);
  void forget(const Value &Address, bool KeepsTarget = false,
              bool MayRegister = false);
  void forgetGlobals();
  void noteTransfer(const Value &Address, const Value &V);

  ProgramNotes &Notes;
  ArrayRef<FlowObserver *> Observers;
  ValuePool Pool;
  Frame *Top = nullptr;
  Store Now;
  /// False once the path has ended, until another is taken up.
  bool IsAlive = true;

  /// By Object::Index: what an object holds until it is written.
  std::vector<std::shared_ptr<const Contents>> Initial;
  std::vector<unsigned> FreeIndices;
  CallContext Outermost;
  llvm::SpecificBumpPtrAllocator<CallContext> Contexts;
  DenseMap<std::pair<const Module *, Name>, Object *> Globals;
  std::vector<Object *> MutableGlobals;
  bool GlobalsAreFresh = false;
  DeviceWrites Writes;
  uint32_t ForkCount = 0;
  /// The identities of what CUDA's calls have returned.
  DenseSet<int64_t> Statuses;

  Handles Made;
  DenseMap<std::pair<const CallContext *, const Instruction *>, unsigned>
      WorkSites;
  unsigned WorkCount = 0;
  /// Of the launch that is being followed.
  std::vector<BufferUse> *KernelUses = nullptr;
};

} // namespace culint

#endif
