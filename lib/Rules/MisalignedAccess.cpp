#include "Exec/Placement.h"
#include "Exec/ValuePool.h"
#include "Rules/Pictures.h"
#include "Rules/Rule.h"
#include "Rules/ThreadCheck.h"
#include "Rules/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

#include <optional>

namespace culint {
namespace {

using VariableKind = FreeVariable::Kind;

/// What one access asks of an offset.
struct Need {
  const Term *Offset = nullptr;
  int64_t Alignment = 1;
  /// The parts of Offset that may be no multiple of it.
  const Term *Rest = nullptr;
};

Need needOf(TermPool &Terms, const Term *Offset, int64_t Alignment) {
  Polynomial Rest(Terms.withoutWraps(Offset));
  llvm::erase_if(Rest.Addends, [&](const Polynomial::Addend &Each) {
    return Each.Factor % Alignment == 0;
  });
  Rest.Constant = Rest.Constant % Alignment;
  return {Offset, Alignment, Terms.sum(Rest)};
}

/// The compiler makes one access of those to the members of a vector, so these
/// need the alignment of their class.
Need needOf(TermPool &Terms, const ThreadEvent &Access,
            const ThreadEvent *Before) {
  auto MemberOf = [](const ThreadEvent &Each) -> const Instruction * {
    const std::vector<Instruction> &All = Each.At->In.S->Code->Instructions;
    const Instruction &I = All[Each.At->At];
    return !I.hasArguments() && I.A != NoRegister &&
                   All[I.A].Op == Opcode::Field
               ? &All[I.A]
               : nullptr;
  };
  const Instruction *Own = MemberOf(Access),
                    *Other = Before && Before->Buffer == Access.Buffer
                                 ? MemberOf(*Before)
                                 : nullptr;
  if (Own && Other && Own->Size > Access.Alignment &&
      Own->Number != Other->Number &&
      Terms.add(Access.Offset, -Own->Number) ==
          Terms.add(Before->Offset, -Other->Number))
    return needOf(Terms, Terms.add(Access.Offset, -Own->Number),
                  std::min(Own->Size, 16U));
  return needOf(Terms, Access.Offset, Access.Alignment);
}

bool hasAlignedStart(const Region &Buffer) {
  return !Buffer.Base && Buffer.In >= Memory::Pinned;
}

/// The one input in \p Rest, if the kernel or its grid provides for a size that
/// is no multiple of a vector's elements.
const Term *findOddSize(const KernelSummary &Kernel, const Term *Rest) {
  SmallVector<const Term *> Inputs;
  collectVariables(Rest, Inputs);
  llvm::erase_if(Inputs,
                 [](const Term *V) { return !V->has(VariableKind::Input); });
  if (Inputs.size() != 1)
    return nullptr;
  auto Provides = [&](auto &Self, const Term *T) -> bool {
    if (T->is(BinaryOperator::Divide) && T->Operands[1]->isConstant() &&
        T->Operands[1]->Number <= 16)
      if (Polynomial Parts(T->Operands[0]);
          Parts.Addends.size() == 1 && Parts.Addends[0].Monomial == Inputs[0] &&
          Parts.Constant == T->Operands[1]->Number - 1)
        return true;
    return llvm::any_of(T->Operands,
                        [&](const Term *Each) { return Self(Self, Each); });
  };
  // A guard such as `i + 3 < n` leaves a tail to other code.
  auto LeavesTail = [&](const Term *T) {
    if (!T->is(Term::Kind::Within) || !T->varies(ByThread) ||
        !mentions(T, Inputs[0]))
      return false;
    Bounds Limits = T->limits();
    return Bounds{2, 16}.contains(
        magnitude(Limits.Max < Bounds::Infinity ? Limits.Max : Limits.Min));
  };
  bool IsExpected = llvm::any_of(Kernel.Run->Coordinates, [&](const Term *T) {
    return Provides(Provides, T);
  });
  Kernel.forEachTerm([&](const Term *T) {
    IsExpected = IsExpected || Provides(Provides, T) || LeavesTail(T);
  });
  return IsExpected ? Inputs[0] : nullptr;
}

/// The optimiser puts a local array of whole vectors in registers, or aligns
/// it. That cannot be relied on if the array is given to a function.
bool mayStayInMemory(FlowPoint &At, const Value &Address, uint32_t Alignment) {
  int64_t Bytes = At.extentOf(*Address.Target).asInteger().value_or(0);
  return !At.module().Build.optimisesDeviceCode() || Bytes % Alignment != 0 ||
         llvm::any_of(stepsTo(Address.Trace), [](const Step &Each) {
           return Each.K == Step::Kind::Passed;
         });
}

std::string advise(int64_t Alignment) {
  return formatv("make each offset a multiple of {0} bytes, or access the "
                 "elements one by one",
                 Alignment);
}

class MisalignedAccessCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  /// A thread's own memory is in no summary.
  void onAlignedAccess(FlowPoint &At, const MemoryUse &Used) override {
    const Value &Address = Used.Address;
    const Step *Declared =
        memoryAt(Address) == Memory::DeviceStack ? Address.origin() : nullptr;
    if (!Declared || Address.Target->IsInspected || !At.here())
      return;
    const Region &Array = *Address.Target;
    const Term *Rest =
        needOf(At.solver().Terms, Address.Number, Used.Alignment).Rest;
    bool IsOff = Rest->isConstant() && Rest->Number != 0;
    if (!IsOff && (Array.DeclaredAlignment == 0 ||
                   Array.DeclaredAlignment >= Used.Alignment ||
                   !mayStayInMemory(At, Address, Used.Alignment)))
      return;
    once(At, {Declared->Where},
         [=, this, Where = At.here(), Has = Array.DeclaredAlignment,
          Needs = Used.Alignment] {
           conclude(Where, {Conclusion::Kind::Faulty});
           Finding &F = report(
               IsOff ? "offset" : "local-array", Where,
               formatv(
                   "this access needs an address aligned to {0} bytes, but {1}",
                   Needs,
                   IsOff ? formatv("it is {0} bytes into {1}",
                                   toString(Rest->Number),
                                   quoted(Declared->Subject))
                               .str()
                         : formatv("{0} is only aligned to {1}",
                                   quoted(Declared->Subject), Has)
                               .str()));
           F.Cause = causeAt(Declared->Where);
           F.Notes.push_back({Declared->Where, "declared here"});
           if (IsOff)
             return F.Help.push_back(advise(Needs));
           F.Severity = Level::Warning;
           F.Help.push_back(
               formatv("it fails once the array is not kept in registers; "
                       "declare it with:\n__align__({0})",
                       Needs));
         });
  }

  void onKernel(KernelAnalysis &Threads) override {
    DenseMap<const ThreadEvent *, Need> Suspects;
    const ThreadEvent *Before = nullptr;
    for (const ThreadEvent &Each : Threads.Kernel.Events) {
      if (!Each.isAccess() || !Each.Buffer || Each.Alignment == 1 ||
          Each.Buffer->IsInspected)
        continue;
      Need Own =
          needOf(Threads.Solver.Terms, Each, std::exchange(Before, &Each));
      if (!Own.Rest->equals(0))
        Suspects[&Each] = Own;
      // A scalar's address is nearly always aligned by its type.
      else if (Own.Alignment > 4)
        conclude(Each.At->Where,
                 hasAlignedStart(*Each.Buffer)
                     ? Conclusion::safe()
                     : Conclusion::unknown(Each.Buffer->Base
                                               ? causeOf(Each.Buffer->Base)
                                               : Cause{Reason::NoContext}));
    }
    auto IsSuspect = [&](const ThreadEvent &Each) {
      return Suspects.contains(&Each);
    };
    if (Suspects.empty())
      return;
    concludeUnchecked(Threads, IsSuspect);
    for (LaneEvaluator *First : Threads.blocks()) {
      SmallVector<LaneEvaluator *, 4> Blocks = {First};
      llvm::SmallSetVector<const Term *, 2> OddSizes;
      for (const ThreadEvent &Each :
           llvm::make_filter_range(Threads.Kernel.Events, IsSuspect))
        if (const Term *Rest = Suspects[&Each].Rest;
            Rest->has(VariableKind::Input) && OddSizes.size() < 2)
          if (const Term *Size = Threads.HasIdleAssertion
                                     ? nullptr
                                     : findOddSize(Threads.Kernel, Rest))
            OddSizes.insert(Size);
      for (const Term *Size : OddSizes)
        if (std::optional<PathCondition> Odd =
                withValue(Threads.Solver, First->Under.Path, Size, OddValue))
          Blocks.push_back(&Threads.blockUnder(*First, *Odd));
      for (LaneEvaluator *Each : SmallVector<LaneEvaluator *, 4>(Blocks))
        for (BlockIndex Index : Threads.neighboursOf(*Each))
          Blocks.push_back(&Threads.blockAt(*Each, Index));
      for (LaneEvaluator *Block : Blocks)
        for (const Occurrence &Each : unroll(*Block, IsSuspect).All)
          if (Location Place = Each.Event->At->Where;
              !isReported({{Place.File, Place.Line}}))
            check(Threads, *Block, Each, Suspects[Each.Event],
                  &Block->Under != &First->Under);
    }
  }

private:
  /// Above a vector and a warp of them, and no multiple of anything.
  static constexpr Wide OddValue = 131;

  void check(KernelAnalysis &Threads, LaneEvaluator &Block,
             const Occurrence &At, const Need &Wanted, bool NeedsInputs) {
    const ThreadEvent &Access = *At.Event;
    LaneValue Rest = Block.valueOf(Wanted.Rest, At.In);
    conclude(Access.At->Where,
             Conclusion::unknown(Wanted.Rest->hasOpaque()
                                     ? causeOf(Wanted.Rest)
                                     : Cause{Reason::Undecided}));
    if (!Rest.isComparable())
      return;
    const LaneMask &Present = Block.reach(Access.Path, At.In).Possible;
    auto Past = [&](ThreadId Thread) {
      return llvm::mod(Rest.Is.in(Thread), Wanted.Alignment);
    };
    bool IsKnown = Rest.isKnown() && hasAlignedStart(*Access.Buffer);
    // Whatever the rest is, two threads cannot both be aligned.
    ThreadId First = firstOf(Present);
    LaneMask Wrong = Present & Block.Tables.where([&](ThreadId Thread) {
      return Past(Thread) != (IsKnown ? 0 : Past(First));
    });
    if (Wrong.none())
      return;
    ThreadId Second = firstOf(Wrong);
    std::optional<LaunchWitness> Found = Threads.findWitness(
        Block, At,
        IsKnown ? ArrayRef(Second) : ArrayRef<ThreadId>({First, Second}),
        Wanted.Rest->isConstant() ? GuardKind::Pick : GuardKind::Limit);
    if (!Found)
      return;
    Finding *F =
        IsKnown
            ? reportOffset(Threads, Block, *Found, Wanted, Past(Second))
            : reportAt(
                  Threads, *Found, "stride", *Access.At,
                  formatv("this access needs an address aligned to {0} bytes, "
                          "but those of {1} and {2} are {3} bytes apart",
                          Wanted.Alignment,
                          describeThread(*Found, Found->Threads[0]),
                          describeThread(*Found, Found->Threads[1]),
                          std::abs(Rest.Is.in(Second)-Rest.Is.in(First))),
                  {}, advise(Wanted.Alignment));
    if (F && IsKnown)
      F->Picture = pictureMisaligned(Threads.Kernel, *Found, Wanted.Alignment,
                                     Past(Second));
    if (F && NeedsInputs)
      F->Severity = Level::Warning;
  }

  Finding *reportOffset(const KernelAnalysis &Threads,
                        const LaneEvaluator &Block,
                        const LaunchWitness &Witness, const Need &Wanted,
                        int64_t Past) {
    const ThreadWitness &Who = Witness.Threads[0];
    const ThreadEvent &Access = *Who.Event;
    std::vector<Step> Steps = stepsTo(Access.Trace);
    const Symbol *Variable = Access.Buffer->Variable.S;
    Note Start = Variable || Steps.empty()
                     ? Note{Variable ? Variable->Where : Location(),
                            "the offset is from the start of this variable"}
                     : Note{Steps[0].Where, "the offset is from what " +
                                                quoted(Steps[0].Subject) +
                                                " gives here"};
    bool IsStride = Wanted.Rest->varies(ByThread | ByBlock) ||
                    Wanted.Rest->has(VariableKind::Iteration);
    // Each buffer that a launch passes at a wrong offset is a fault of its own.
    std::vector<Location> Route;
    if (!Variable && !IsStride)
      Route = {Start.Where, Threads.Kernel.Run->Where};
    return reportAt(
        Threads, Witness, IsStride ? "stride" : "offset", *Access.At,
        formatv("{0}{1} {2} at an address {3} byte{4} past a multiple of {5}, "
                "which this access must be aligned to",
                describeThread(Witness, Who),
                Block.Block == BlockIndex{} ? "" : " of the second block",
                verbOf(Access), Past, Past == 1 ? "" : "s", Wanted.Alignment),
        {Start}, advise(Wanted.Alignment), Route);
  }
};

constexpr StringLiteral Patterns[] = {"offset", "stride", "local-array"};

} // namespace

extern const Rule MisalignedAccess = {
    "misaligned-access", Level::Error,
    "A kernel accesses memory at an address that is not aligned for the type",
    Patterns, create<MisalignedAccessCheck>};

} // namespace culint
