#include "Exec/AsmVisit.h"
#include "Exec/Placement.h"
#include "Exec/ValuePool.h"
#include "Kernel/KernelAnalysis.h"
#include "Kernel/LimitSearch.h"
#include "Replay/Replay.h"
#include "Rules/AccessWording.h"
#include "Rules/Rule.h"
#include "Rules/UnsetVariableCheck.h"
#include "Rules/Wording.h"
#include "Rules/WrittenBytes.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {
namespace {

bool isTracked(const Value &Option) {
  const Region *R = Option.target();
  return R &&
         ((R->IsOwned && R->In == Memory::Device) || R->In == Memory::Shared);
}

/// Adds device buffers and shared memory to what its base checks.
class UninitializedCheck : public UnsetVariableCheck {
public:
  using UnsetVariableCheck::UnsetVariableCheck;

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    const Launch *Run = At.frame().Under;
    // That fails, and has a rule of its own.
    if (At.side() == Side::Host && Used.How != Use::Read &&
        isTracked(Used.Address))
      Written.addWrite(At.solver().Terms, At.path(), Used.Address, nullptr);
    if (At.side() == Side::Host || !Run)
      return;
    noteCopy(At, Used);
    HasResults |= Used.How != Use::Read && !isTracked(Used.Address) &&
                  memoryAt(Used.Address) != Memory::DeviceStack;
    checkPointer(At, Used.Address, At.launch() ? Run->Where : Location(),
                 Run->Spelling);
    TermPool &Terms = At.solver().Terms;
    bool IsAtomic = Used.How == Use::Signal && !Used.IsVolatile &&
                    !Used.By.str().contains_insensitive("exch") &&
                    !Used.By.str().contains("store");
    for (const Value &Option : Used.Address.options()) {
      if (!isTracked(Option))
        continue;
      WrittenBytes::InLaunch &Own = Written.of(Terms, *Run, *Option.Target);
      bool Reads = Used.How == Use::Read || IsAtomic;
      if (Reads && !Own.Sets && Own.End &&
          !Used.Address.is(Value::Kind::PointsToSet) &&
          Run->Kernel.S->isKernel() &&
          (Option.Target->In == Memory::Shared ||
           !(At.mayBeCaptured() || Run->IsInGraph)))
        checkRead(At, Used, Own, IsAtomic);
      else if (Reads)
        conclude(At.here(), Conclusion::unknown({Reason::OtherThread}));
      if (Used.How == Use::Read || Used.How == Use::Poll)
        continue;
      Own.Sets |= !IsAtomic && (Used.How != Use::Write ||
                                !llvm::is_contained(Own.Read, Option.Number));
      if (Option.Target->In != Memory::Shared)
        Written.addWrite(Terms, At.path(), Option, Used.Bytes);
    }
  }

  void onAsm(FlowPoint &At, const AsmVisit &Visit) override {
    const Launch *Run = At.frame().Under;
    for (const AsmAccess &Each : Visit.Accesses) {
      WithUnseenWrites.insert(Run);
      for (const Value &Option : Each.Address.options())
        if (Run && isTracked(Option)) {
          Written.of(At.solver().Terms, *Run, *Option.Target).Sets = true;
          Written.addWrite(At.solver().Terms, At.path(), Option, nullptr);
        }
    }
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    HasResults |= E.Is.isOfWork() ||
                  (E.does(Primitive::Copy) && E.Is.By == Performer::Cuda &&
                   !isPageable(E[Operand::From]));
    bool Writes = E.does(Primitive::Copy) || E.does(Primitive::Fill) ||
                  E.does(Primitive::Output) || E.does(Primitive::InOut);
    if (At.side() == Side::Device || E.Is.By != Performer::Cuda ||
        !(Writes || E.Is.isOfWork() || E.does(Primitive::Destroy) ||
          (E.does(Primitive::Free) && E.Is.In != Memory::HostHeap)))
      return;
    for (Operand End : {Operand::Subject, Operand::From})
      if (E.Is.has(End))
        checkPointer(At, E[End], At.here(), E.Callee.Spelling);
    TermPool &Terms = At.solver().Terms;
    Value Pointer = E.subject();
    if (E.does(Primitive::Input) || E.does(Primitive::InOut))
      checkOperand(At, E);
    for (const Value &Option : Pointer.options())
      if (Writes && isTracked(Option))
        Written.addWrite(Terms, At.path(), Option,
                         E.Is.IsPitched ? nullptr : E[Operand::Bytes].term());
  }

  void onKernel(KernelAnalysis &Threads) override {
    if (WithUnseenWrites.contains(Threads.Kernel.Run))
      return;
    for (const UnwrittenSlot &Each : Threads.unwrittenSlots()) {
      const ThreadWitness &Reader = Each.Witness.Threads.front();
      suppress(slotIsUnwritten(Threads.Kernel));
      if (Finding *F = reportAt(
              Threads, Each.Witness, "unwritten-slot", *Reader.Event->At,
              formatv("{0} adds in shared {1}, which no thread has written",
                      describeThreadInGrid(Each.Witness, Reader),
                      describePlace(Reader)),
              {{Each.Skipped ? Each.Skipped->At->Where : Location(),
                "that slot's own thread does not come to this write"}},
              "let every thread write its slot, with a neutral value such as 0 "
              "where it has no input"))
        F->Cause = causeAt(Threads.Kernel.Run->Kernel.S->Where) +
                   describeBuffer(*Reader.Event->Buffer, Reader.Event->Trace);
    }
  }

  void onWalkEnd() override {
    UnsetVariableCheck::onWalkEnd();
    WithUnseenWrites.clear();
    HasResults = false;
    Written = {};
  }

private:
  bool showsResults(const Program &Whole) const {
    bool Prints = false;
    Whole.forEachDeviceSymbol([&](const Reached &Each) {
      Prints |= Each.S->LibraryName.str().ends_with("printf");
    });
    return HasResults || Prints ||
           llvm::any_of(Written.buffers(), std::mem_fn(&Region::IsHandedOut));
  }

  void checkOperand(FlowPoint &At, const EffectCall &E) {
    Value Pointer = E.subject();
    if (!isTracked(Pointer) || At.mayBeCaptured() ||
        Written.endOf(At.solver().Terms, *Pointer.Target) !=
            At.solver().Terms.Zero)
      return;
    if (E.Is.has(Operand::Times) &&
        At.peek(E[Operand::Times],
                std::max<uint32_t>(E.written(Operand::Times).PointeeSize, 1))
                .asInteger()
                .value_or(0) == 0)
      return;
    if (mayBeSkipped(At.path(), /*AllowsData=*/false))
      return;
    once(At, Suspect(), {At.here(), routeOf(Pointer)},
         [=, this, Where = At.here(), By = E.Callee.Spelling,
          Role = describeParameter(E)] {
           Finding &F = report("device", Where,
                               quoted(By) + " reads its " + Role +
                                   ", which nothing has written");
           explain(F, Pointer);
         });
  }

  static void explain(Finding &F, const Value &Pointer) {
    const Step *First = Pointer.origin();
    if (const Symbol *Variable = Pointer.Target->Variable.S) {
      F.Notes.push_back({Variable->Where, "declared here; shared memory holds "
                                          "what an earlier block has left"});
      F.Help.emplace_back("set it at the start of the kernel, and call "
                          "__syncthreads() before its first use");
    } else if (First) {
      F.Notes.push_back(
          {First->Where,
           "allocated here; " + quoted(First->Subject) + " does not clear it"});
      F.Help.emplace_back(
          "clear it with cudaMemset, or copy its data to it, before this");
    }
    F.SuppressedBy = {overrunIsExplained(Pointer)};
  }

  void checkRead(FlowPoint &At, const MemoryUse &Used,
                 WrittenBytes::InLaunch &Own, bool IsAtomic) {
    constexpr size_t MaxReads = 64;
    TermPool &Terms = At.solver().Terms;
    const Value &Pointer = Used.Address;
    if (Own.Read.size() < MaxReads &&
        !llvm::is_contained(Own.Read, Pointer.Number))
      Own.Read.push_back(Pointer.Number);
    const Term *Extent = At.extentOf(*Pointer.Target).term();
    if (Extent && Terms.withoutWraps(Extent) == Own.End)
      return conclude(At.here(), Conclusion::safe());
    Consumer By = IsAtomic ? Consumer::Update : consumerOf(At.frame());
    if (By == Consumer::None ||
        mayBeSkipped(At.path(), /*AllowsData=*/By == Consumer::Update))
      return conclude(At.here(), Conclusion::unknown({Reason::Branch}));

    const Launch *Run = At.frame().Under;
    bool IsShared = Pointer.Target->In == Memory::Shared;
    const Program *Whole = At.isFromMain() ? &At.program() : nullptr;
    auto Report = [=, this, &Own, Where = At.here()](
                      StringRef Pattern, StringRef What) -> Finding * {
      if (Whole && !IsShared && !showsResults(*Whole))
        return nullptr;
      if (Own.Sets || (IsShared && (Pointer.Target->IsHandedOut ||
                                    Pointer.Target->IsInspected ||
                                    WithUnseenWrites.contains(Run))))
        return nullptr;
      Finding &F =
          report(Pattern, Where,
                 formatv("kernel {0} {1} {2}, {3}", quoted(Run->Spelling),
                         By == Consumer::Update ? "updates" : "reads",
                         describeBuffer(Pointer), What));
      F.Cause = causeAt(Run->Kernel.S->Where) + describeBuffer(Pointer);
      explain(F, Pointer);
      if (Run->Where && !IsShared)
        F.Notes.push_back({Run->Where, "launched here"});
      return &F;
    };
    Occasion On{At.here(), {IsShared ? Location() : Run->Where}};
    if (Own.End == Terms.Zero)
      return once(At, Suspect(), On, [=] {
        Report(IsShared ? "shared" : "device", "which nothing has written");
      });
    if (Extent && Used.Bytes && At.launch())
      once(At, pastTheWritten(Terms, Pointer.Number, Own.End, Extent, By), On,
           [=, End = Own.End](Valuation ValueOf, StringRef Inputs) {
             if (Finding *F =
                     Report("in-part", "past what has been written of it"))
               F->Notes.insert(
                   F->Notes.begin(),
                   {{},
                    formatv("{0}{1} reads byte {2}, and only the first {3} "
                            "have been written",
                            withInputs(Inputs), describeThread(*Run, ValueOf),
                            toString(ValueOf(Pointer.Number)),
                            toString(ValueOf(End)))});
           });
  }

  /// Padding is often read and written with no harm. It does harm in a sum, and
  /// what is far past the end is no padding.
  static AccessFault pastTheWritten(TermPool &Terms, const Term *Offset,
                                    const Term *End, const Term *Extent,
                                    Consumer By) {
    constexpr Wide MaxPadding = 8192;
    bool IsSum = By == Consumer::Arithmetic &&
                 Offset->has(FreeVariable::Kind::Iteration) &&
                 !Offset->varies(ByThread | ByBlock);
    const Term *Margin =
        IsSum ? Terms.subtract(End, Terms.add(Offset, 1))
              : Terms.subtract(Terms.add(Terms.scale(End, 3), 2 * MaxPadding),
                               Terms.scale(Offset, 2));
    return {.Is = {.Holds = Terms.all({Terms.less(Margin, Terms.Zero),
                                       Terms.less(Offset, Extent)}),
                   .Offset = Offset,
                   .Extent = End},
            .Margins = {Margin},
            .IsMet = [Offset](const Arrival &Has, const Box &Witness) {
              return llvm::any_of(Has.Ranges, [&](const Arrival::Range &Each) {
                return Each.Offset == evaluate(Offset, Witness).Min;
              });
            }};
  }

  WrittenBytes Written;
  /// Something that the device computes may leave it. If nothing does, no value
  /// is used.
  bool HasResults = false;
  /// The launches whose inline PTX uses memory, and so may write any shared
  /// array.
  DenseSet<const Launch *> WithUnseenWrites;
};

constexpr StringLiteral Patterns[] = {"device",         "in-part", "shared",
                                      "unwritten-slot", "local",   "pointer"};

} // namespace

extern const Rule UninitializedMemory = {
    "uninitialized-memory", Level::Error,
    "Device, shared or local memory is read that nothing has written, or CUDA "
    "is given a pointer that nothing has set",
    Patterns, create<UninitializedCheck>};

} // namespace culint
