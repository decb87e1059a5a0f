#include "Rules/Check.h"
#include "Rules/Rule.h"
#include "Rules/Wording.h"
#include "Symbolic/Search.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {
namespace {

class IndexOverflowCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onWidening(FlowPoint &At, const Value &Index, ScalarType Type,
                  const Operation &Product, bool IsSubscript) override {
    PathSolver &Solver = At.solver();
    const Term *Exact = Solver.Terms.withoutWraps(Index.Number);
    Occasion On{{Product.Where.File, Product.Where.Line}};
    Wide Most = Solver.boundsOf(At.path(), Exact).Max;
    if (Most <= Type.max())
      return conclude(Product.Where, Conclusion::safe());
    const Launch *Run = At.launch();
    // The launch's own sizes take it that far.
    bool IsCertain =
        Run && !findVariable(Exact, [&](const Term &V) {
          const auto *Axis = llvm::find(Run->Coordinates, &V);
          return Axis - Run->Coordinates.begin() >= 6 || !Axis[6]->isConstant();
        });
    // Who chose a 32-bit variable or subscript may know the sizes to be small.
    if (Exact->varies(ByData | Unclear) ||
        (!IsCertain && (IsSubscript || Index.Counts.IsKept)))
      return conclude(Product.Where, Conclusion::unknown({Reason::LargeInput}));
    once(At, On, [=, this, &Solver, Path = At.path(), Here = At.here()] {
      Query Wraps;
      Wraps.addPath(Path);
      Wraps.add(Solver.Terms.within(Exact, Bounds::atLeast(Type.max() + 1)));
      Wraps.chooseInputs();
      if (solve(Wraps).K == Solution::Kind::Impossible)
        return conclude(Product.Where, Conclusion::safe());
      conclude(Product.Where, {Conclusion::Kind::Faulty});
      Finding &F =
          report(Type.isSigned() ? "turns-negative" : "wraps", Product.Where,
                 IsCertain ? formatv("this index is computed in 32 bits, but "
                                     "comes to {0} in the last block "
                                     "of the launch",
                                     toString(Most))
                                 .str()
                           : "this index is computed in 32 bits, and may "
                             "overflow before it is widened to 64");
      F.Cause = causeAt(On.Place);
      if (Here.Line != Product.Where.Line || Here.File != Product.Where.File)
        F.Notes.push_back({Here, "it is widened here"});
      if (Run)
        F.Notes.push_back({Run->Where, "kernel " + quoted(Run->Spelling) +
                                           " is launched here"});
      F.Help.emplace_back(
          "widen a factor before the multiplication, and keep the result in 64 "
          "bits:\nsize_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;");
    });
  }
};

constexpr StringLiteral Patterns[] = {"wraps", "turns-negative"};

} // namespace

extern const Rule IndexOverflow = {
    "index-overflow",
    Level::Warning,
    "A 32-bit product of thread or block indices is widened to 64 bits too "
    "late",
    Patterns,
    create<IndexOverflowCheck>,
    /*OnByDefault=*/false};

} // namespace culint
