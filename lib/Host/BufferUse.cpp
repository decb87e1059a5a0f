#include "Host/BufferUse.h"

#include "Symbolic/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace culint {

using VariableKind = FreeVariable::Kind;

static constexpr Wide SmallSize = 4, LargeSize = 1024;

/// Whether \p Own is under a branch that \p Other is not, and that \p Values do
/// not decide.
static bool isInDoubt(const BufferUse &Own, const BufferUse &Other,
                      const Box &Values) {
  return llvm::any_of(
      assumptionsOf(Own.Path, lengthOf(commonPrefix(Own.Path, Other.Path))),
      [&](const Assumption *Each) {
        return Each->K != Assumption::Kind::Given && Each->Holds->hasOpaque() &&
               (Each->K == Assumption::Kind::Branch || Each->IsOnDevice) &&
               evaluate(Each->Holds, Values).Min == 0;
      });
}

static bool isWhole(TermPool &Terms, const BufferUse &Own) {
  return Own.Offset == Terms.Zero && Own.Extent &&
         Terms.withoutWraps(Own.Bytes) == Terms.withoutWraps(Own.Extent);
}

/// Whether it is at one of several places, as a double buffer is in a loop.
static bool isAtUnknownPlace(const BufferUse &Own) {
  return findVariable(Own.Offset, [](const Term &V) {
    return V.Variable->K == VariableKind::Unknown &&
           llvm::is_contained({Reason::Loop, Reason::Element, Reason::Branch},
                              V.Variable->Why.Is);
  });
}

/// The inputs and unknowns that say where the uses are, and how far their loops
/// and grids go.
static SmallVector<const Term *> sizesIn(const Query &Q, const Term *Meet) {
  SmallVector<const Term *> All;
  collectVariables(Meet, All);
  for (const Term *Each :
       llvm::concat<const Term *const>(Q.Required, Q.Possible))
    if (findVariable(Each, [&](const Term &V) {
          return Q.Chosen.contains(&V) && V.Variable->K != VariableKind::Input;
        }))
      collectVariables(Each, All);
  llvm::erase_if(All, [](const Term *V) {
    return V->Range.Max < LargeSize ||
           (V->Variable->K != VariableKind::Input &&
            V->Variable->K != VariableKind::Unknown);
  });
  return All;
}

bool overlaps(TermPool &Terms, const BufferUse &Earlier, const BufferUse &Later,
              const Term *While) {
  Query Q;
  Q.addPath(Later.Path);
  // Of a loop that has ended, only the iteration that While names is under way.
  Q.addPath(Earlier.Path, [&](const Assumption &Marker) {
    return Marker.IsOnDevice || (While && mentions(While, Marker.Introduces));
  });
  if (While)
    Q.add(While);
  for (const BufferUse *Each : {&Earlier, &Later})
    if (Each->Extent)
      Q.Possible.push_back(Terms.less(Each->Offset, Each->Extent));
  auto StartsBeforeEnd = [&](const BufferUse &A, const BufferUse &B) {
    return Terms.less(A.Offset, Terms.add(B.Offset, B.Bytes));
  };
  const Term *Meet = Terms.One;
  if (!isWhole(Terms, Earlier) && !isWhole(Terms, Later)) {
    if (Earlier.Offset != Later.Offset &&
        (isAtUnknownPlace(Earlier) || isAtUnknownPlace(Later)))
      return false;
    Meet = Terms.all(
        {StartsBeforeEnd(Earlier, Later), StartsBeforeEnd(Later, Earlier)});
  }
  Q.chooseInputs();
  SmallVector<TrialSize> Sizes;
  for (const Term *Each : sizesIn(Q, Meet))
    Sizes.push_back({Each, SmallSize, LargeSize});
  Solution Found = solveForAnySizes(Q, Meet, Sizes, Q);
  // Two branches that cannot be decided may be there to keep the uses apart.
  return Found && !(isInDoubt(Earlier, Later, Found.Values) &&
                    isInDoubt(Later, Earlier, Found.Values));
}

} // namespace culint
