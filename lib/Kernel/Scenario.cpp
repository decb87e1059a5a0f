#include "Kernel/Scenario.h"

#include "Kernel/ThreadQuery.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace culint {

using Kind = Term::Kind;
using VariableKind = FreeVariable::Kind;

/// The shapes that are looked at, of those that the host chooses from.
static constexpr size_t MaxChosenShapes = 8;

std::optional<PathCondition> withValue(PathSolver &Solver, PathCondition Path,
                                       const Term *T, Wide Value) {
  const Term *Holds = Solver.Terms.equal(Solver.Terms.withoutWraps(T),
                                         Solver.Terms.constant(Value));
  std::optional<PathCondition> Result =
      Solver.assume(Path, {.Holds = Holds, .K = Assumption::Kind::Given});
  // The search would spend its budget on more, and the replay has the last
  // word.
  constexpr uint32_t MaxSearchedSize = 32;
  if (Result == Path || !Result || Holds->Size > MaxSearchedSize)
    return Result;
  return solveOnPath(Path, Holds).K == Solution::Kind::Impossible ? std::nullopt
                                                                  : Result;
}

/// Adds the values of a choice between constants. Returns false if \p T is
/// anything else.
static bool findArms(const Term *T, llvm::SmallVectorImpl<unsigned> &Into) {
  if (T->is(Kind::Select))
    return findArms(T->Operands[1], Into) && findArms(T->Operands[2], Into);
  if (T->isConstant() && Bounds{1, MaxThreadsInBlock}.contains(T->Number) &&
      !llvm::is_contained(Into, T->Number))
    Into.push_back(static_cast<unsigned>(T->Number));
  return T->isConstant();
}

/// \p Known with each axis that is zero filled in, the likeliest way first.
static SmallVector<BlockShape, 8> likelyShapes(BlockShape Known,
                                               const KernelSummary &Kernel) {
  for (size_t Axis = 0; Axis != 3; ++Axis)
    if (Known[Axis] == 0)
      Known[Axis] = !Kernel.uses(Axis) ? 1 : Axis == 2 ? 2 : 0;
  unsigned Bound = Kernel.Run->Kernel.S->MaxThreads;
  SmallVector<BlockShape, 8> Shapes;
  for (unsigned Threads : {Bound, 256U, 128U, 64U, 32U, 512U, 1024U, 16U, 8U}) {
    if (Threads == 0 || (Bound != 0 && Threads > Bound))
      continue;
    // Rows of one warp are the most common, and then squares.
    for (unsigned Row :
         {std::min(WarpSize, Threads), 1U << llvm::Log2_32(Threads) / 2}) {
      auto [X, Y, Z] = Known;
      X = X != 0 ? X : Y != 0 ? Threads / (Y * Z) : Row;
      // More than a warp along x would be a guess too many.
      if (Known[0] == 0 && Known[1] != 1)
        X = std::min(X, WarpSize);
      Y = Y != 0 || X == 0 ? Y : Threads / (X * Z);
      if (unsigned Count = X * Y * Z;
          Count != 0 && Count <= MaxThreadsInBlock &&
          !llvm::is_contained(Shapes, BlockShape{X, Y, Z}))
        Shapes.push_back({X, Y, Z});
    }
  }
  return Shapes;
}

/// Adds the inputs that \p T does more with than add and multiply.
static void findNonLinearInputs(const Term *T,
                                llvm::SmallVectorImpl<const Term *> &Into) {
  if (!T->has(VariableKind::Input) || T->is(Kind::Select))
    return;
  if (T->is(Kind::Operation) &&
      (T->varies(ByThread) || T->has(VariableKind::Iteration)))
    return collectVariables(T, Into);
  for (const Term *Each : T->Operands)
    findNonLinearInputs(Each, Into);
}

namespace {

class ScenarioSearch {
public:
  ScenarioSearch(PathSolver &Solver, const KernelSummary &Kernel)
      : Solver(Solver), Kernel(Kernel),
        Sizes(ArrayRef(Kernel.Run->Coordinates).slice(6, 3)) {}

  std::vector<Scenario> run() && {
    SmallVector<const Term *> Variables;
    auto Collect = [&](const Term *Each) {
      if (Each->has(VariableKind::Input))
        collectVariables(Each, Variables);
    };
    Kernel.forEachTerm(Collect);
    llvm::for_each(Kernel.Run->Coordinates, Collect);
    // The ranges of a device's properties have many a GPU that was never made.
    PathCondition Any = Kernel.Run->Path;
    for (const Term *V : Variables)
      if (V->Variable->Usual && !V->IsOpenEnded)
        Any = withValue(Solver, Any, V, *V->Variable->Usual).value_or(Any);
    PathCondition Own = Any;
    for (const Term *V : Variables)
      if (V->Variable->Usual)
        Own = withValue(Solver, Own, V, *V->Variable->Usual).value_or(Own);
    addShapes(Own);
    if (Own != Any)
      addShapes(Any);
    if (!All.empty() && !All.back().TriesBlock)
      addInputTrials(All.back());
    return std::move(All);
  }

private:
  void addShapes(PathCondition Path) {
    SmallVector<BlockShape, 8> Shapes = {{}};
    for (auto [Axis, Size] : llvm::enumerate(Sizes)) {
      SmallVector<unsigned> Arms;
      Bounds Known = Solver.boundsOf(Path, Size);
      // Where the kernel differs by architecture, a choice that is not followed
      // may well pick the size that suits it.
      bool MayGoByArchitecture = !Known.isPoint() && Size->hasOpaque() &&
                                 Kernel.Run->Kernel.In->Facts->Views.size() > 1;
      if (MayGoByArchitecture ||
          !findArms(Known.isPoint() ? Solver.Terms.constant(Known.Min)
                                    : Solver.simplify(Path, Size),
                    Arms))
        Arms = {0};
      llvm::sort(Arms, std::greater<>());
      SmallVector<BlockShape, 8> Longer;
      for (BlockShape Each : Shapes)
        for (unsigned Arm : Arms) {
          Each[Axis] = Arm;
          Longer.push_back(Each);
        }
      Shapes = std::move(Longer);
    }
    size_t Before = Families;
    for (BlockShape Each : Shapes) {
      if (Families - Before == MaxChosenShapes)
        break;
      bool IsTrial = llvm::is_contained(Each, 0);
      size_t Known = All.size();
      for (BlockShape Shape : IsTrial ? likelyShapes(Each, Kernel)
                                      : SmallVector<BlockShape, 8>{Each})
        addShape({Path, Shape, Families, IsTrial});
      Families += All.size() != Known;
    }
  }

  void addShape(Scenario New) {
    if (New.Shape[0] * New.Shape[1] * New.Shape[2] > MaxThreadsInBlock)
      return;
    for (auto [Size, Value] : llvm::zip_equal(Sizes, New.Shape)) {
      std::optional<PathCondition> Path =
          withValue(Solver, New.Path, Size, Value);
      if (!Path)
        return;
      New.Path = *Path;
    }
    All.push_back(New);
  }

  void addInputTrials(Scenario From) {
    SmallVector<const Term *> Inputs;
    for (const ThreadEvent &Each : Kernel.Events)
      if (Each.isShared() && Each.isAccess())
        findNonLinearInputs(Each.Offset, Inputs);
    llvm::erase_if(Inputs, [&](const Term *V) {
      return V->Variable->K != VariableKind::Input ||
             Solver.boundsOf(From.Path, V).isPoint();
    });
    // Two may be related by a promise of the caller's.
    if (Inputs.size() != 1)
      return;
    for (Wide Value : {256, 128, 64, 32, 16, 8})
      if (std::optional<PathCondition> Path =
              withValue(Solver, From.Path, Inputs[0], Value))
        All.push_back({*Path, From.Shape, Families, false, true});
  }

  PathSolver &Solver;
  const KernelSummary &Kernel;
  ArrayRef<const Term *> Sizes;
  std::vector<Scenario> All;
  unsigned Families = 0;
};

} // namespace

std::vector<Scenario> findScenarios(PathSolver &Solver,
                                    const KernelSummary &Kernel) {
  return ScenarioSearch(Solver, Kernel).run();
}

} // namespace culint
