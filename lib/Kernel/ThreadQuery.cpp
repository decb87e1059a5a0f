#include "Kernel/ThreadQuery.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace culint {

using VariableKind = FreeVariable::Kind;

/// In nodes; `i < rows * columns` is far smaller.
static constexpr unsigned LargestPlainTruth = 12;

Solution solveOnPath(PathCondition Path, ArrayRef<const Term *> Truths,
                     ArrayRef<const Term *> Also) {
  SmallVector<const Term *, 16> Variables;
  uint64_t Mask = 0;
  for (const Term *Each : llvm::concat<const Term *const>(Truths, Also)) {
    collectVariables(Each, Variables);
    Mask |= Each->Mask;
  }
  // Inputs come first, so that they are the smallest.
  llvm::stable_sort(Variables, [](const Term *A, const Term *B) {
    return A->has(VariableKind::Input) > B->has(VariableKind::Input);
  });
  Query Q;
  for (const Term *V : Variables)
    if (!V->has(VariableKind::Input))
      Q.Chosen.insert({V, V->Range.meet({INT32_MIN, UINT32_MAX})});
  Q.Required.assign(Truths.begin(), Truths.end());
  for (const Assumption *Each : assumptionsOf(Path))
    if ((Each->Holds->Mask & Mask) != 0 &&
        findVariable(Each->Holds, [&](const Term &V) {
          return llvm::is_contained(Variables, &V);
        }))
      Q.add(Each->Holds);
  Q.chooseInputs();
  for (const Term *V : Variables)
    Q.Chosen.insert(
        {V, Bounds::exactly(std::clamp<Wide>(V->Variable->Usual.value_or(1),
                                             V->Range.Min, V->Range.Max))});
  // Few numbers are negative.
  Query Likely = Q;
  bool IsNarrower = false;
  for (auto &[V, Range] : Likely.Chosen)
    if (Range.Min < 0 && Range.Max >= 0) {
      Range.Min = 0;
      IsNarrower = true;
    }
  Solution Found = solve(Likely);
  return IsNarrower && Found.K == Solution::Kind::Impossible ? solve(Q) : Found;
}

ThreadQuery::Thread ThreadQuery::thread(const LaneEvaluator &Block,
                                        ThreadId Rank) const {
  Thread Who;
  for (size_t Axis = 0; Axis != 3; ++Axis) {
    Who[Axis] = Solver.Terms.constant(Block.Tables.index(Axis).in(Rank));
    Who[Axis + 3] = Solver.Terms.constant(Block.Block[Axis]);
  }
  return Who;
}

ThreadQuery::Thread ThreadQuery::inAnyBlock(const LaneEvaluator &Block,
                                            ThreadId Rank) const {
  Thread Who = thread(Block, Rank);
  std::copy_n(Kernel.Run->Coordinates.begin() + 3, 3, Who.begin() + 3);
  return Who;
}

const Term *ThreadQuery::guardOf(const Thread &Who, const Occurrence &At) {
  SmallVector<const Term *> All;
  for (const Assumption *Each : Kernel.guardsOf(At.Event->Path))
    if (const Term *Holds = LaneEvaluator::conditionOf(*Each)) {
      if (Holds->hasOpaque())
        return nullptr;
      All.push_back(seenBy(Who, Holds, At.In));
    }
  return Solver.Terms.all(All);
}

const Term *ThreadQuery::seenBy(const Thread &Who, const Term *T,
                                const Iteration *In) {
  TermPool &Terms = Solver.Terms;
  ArrayRef<const Term *> Axes = ArrayRef(Kernel.Run->Coordinates).take_front(6);
  return Terms.rewrite(T, [&](const Term *Part) -> const Term * {
    if (Part->Varies == 0)
      if (Bounds Fixed = Solver.boundsOf(Under.Path, Part); Fixed.isPoint())
        return Terms.constant(Fixed.Min);
    if (!Part->is(Term::Kind::Variable))
      return nullptr;
    if (const auto *Axis = llvm::find(Axes, Part); Axis != Axes.end())
      return Who[Axis - Axes.begin()];
    const Iteration *Own = iterationFor(In, Part->Id);
    if (Own && Own->Counter == Part)
      return Terms.constant(Own->Number);
    if (!Kernel.isOwn(*Part) || !Part->hasOpaque() ||
        (!Own && !Part->varies(ByThread | ByBlock)))
      return Part;
    Thread Group = Who;
    std::fill_n(Group.begin(), Part->varies(ByThread) ? 0 : 3, nullptr);
    const Term *&Copy = Copies[{Part, Own ? Own->Key : 0, Group}];
    return Copy ? Copy : Copy = Terms.unknown(Part->Variable->Why, Part->Range);
  });
}

void ThreadQuery::require(const Thread &Who, ArrayRef<Guard> Guards) {
  for (const Guard &Each : Guards)
    if (Each.K <= GuardKind::Limit)
      require(seenBy(Who, Each.Holds, Each.In));
}

void ThreadQuery::include(const Thread &Who, const Occurrence &At) {
  const Term *Offset = At.Event->Offset;
  Threads.push_back(
      {At.Event, Who, Offset ? seenBy(Who, Offset, At.In) : nullptr});
}

/// Whether \p Values take a number in \p T past the end of an `int` or a wider
/// signed type.
static bool overflows(TermPool &Terms, const Term *T, const Box &Values) {
  if (T->is(Term::Kind::Wrap) && T->Type.Bits >= 32 && T->Type.min() < 0 &&
      evaluate(Terms.withoutWraps(T), Values)
          .meet(Bounds::of(T->Type))
          .isEmpty())
    return true;
  return llvm::any_of(T->Operands, [&](const Term *Each) {
    return overflows(Terms, Each, Values);
  });
}

std::optional<LaunchWitness> ThreadQuery::solve() {
  // The replay needs the inputs that shape the launch and the addresses.
  SmallVector<const Term *> Also, Inputs;
  for (const Included &Each : Threads) {
    llvm::append_range(Also, Each.Who);
    if (Each.Offset)
      collectVariables(Each.Offset, Inputs);
  }
  llvm::copy_if(Inputs, std::back_inserter(Also),
                [](const Term *V) { return V->has(VariableKind::Input); });
  SmallVector<const Term *> All = Truths;
  for (const Assumption *Each :
       assumptionsOf(Under.Path, lengthOf(Kernel.Run->Path)))
    All.push_back(Each->Holds);
  Solution Found = solveOnPath(Kernel.Run->Path, All, Also);
  IsImpossible = Found.K == Solution::Kind::Impossible;
  // What two threads need alike says only whether the code runs at all. If that
  // is too hard to solve, the replay decides it.
  bool IsRelaxed = Found.K == Solution::Kind::Undecided;
  if (IsRelaxed) {
    size_t Before = All.size();
    llvm::erase_if(All, [&](const Term *Each) {
      return llvm::count(Truths, Each) > 1 &&
             (Each->hasOpaque() || Each->Size > LargestPlainTruth);
    });
    if (All.size() != Before)
      Found = solveOnPath(Kernel.Run->Path, All, Also);
  }
  // The search comes to a size that overflows only if no sound one will do.
  if (!Found || llvm::any_of(Truths, [&](const Term *Each) {
        return overflows(Solver.Terms, Each, Found.Values);
      }))
    return std::nullopt;
  LaunchWitness Result{&Under, std::move(Found.Values)};
  // With no argument on the command line, what would be read there is idle.
  auto AsUsual = [&](const Term *Part) -> const Term * {
    std::optional<int64_t> Usual =
        Part->is(Term::Kind::Variable) ? Part->Variable->Usual : std::nullopt;
    return Usual && evaluate(Part, Result.Values) == Bounds::exactly(*Usual)
               ? Solver.Terms.constant(*Usual)
               : nullptr;
  };
  SmallVector<const Term *, 16> Used;
  for (const Term *Each : llvm::concat<const Term *>(All, Also))
    collectVariables(Solver.Terms.rewrite(Each, AsUsual), Used);
  // Inputs that were found without some conditions may not lead there.
  for (const auto &Each : Result.Values)
    if (!IsRelaxed && llvm::is_contained(Used, Each.first))
      Result.Decisive.insert(Each);
  for (const Included &Each : Threads) {
    ThreadWitness &Own = Result.Threads.emplace_back(ThreadWitness{Each.Event});
    for (auto [Index, Term] : llvm::zip_equal(Own.Index, Each.Who))
      Index = evaluate(Term, Result.Values).Min;
    if (Each.Offset && !Each.Offset->hasOpaque())
      if (Bounds Known = evaluate(Each.Offset, Result.Values); Known.isPoint())
        Own.Offset = Known.Min;
  }
  return Result;
}

} // namespace culint
