#include "Fixes/MakeFix.h"

#include "Fixes/EditSet.h"

namespace culint {

static bool makeEdits(const TokenFile &File, const Change &C, Fix &Into) {
  using enum Change::Kind;
  switch (C.K) {
  case ReplaceArgument:
  case SwapArguments:
  case RemoveAddressOf:
  case ScaleByElement:
  case ScaleByAllocated:
    return editCall(File, C, Into);
  case ReplaceDeallocator:
    return editDeallocation(File, C, Into);
  case RemoveSizeof:
    return editOffset(File, C, Into);
  case RoundUp:
    return editDivision(File, C, Into);
  case ToggleStrictness:
    return editComparison(File, C, Into);
  case WidenProduct:
    return widenProduct(File, C, Into);
  case WidenVariable:
    return widenVariable(File, C, Into);
  case ReplaceFunction:
  case ReplaceVariable:
    return editAddress(File, C, Into);
  case DeclareBefore:
  case Append:
    return addDeclaration(File, C, Into);
  case AddVolatile:
  case AddMemoryClobber:
  case ReplaceConstraint:
  case ReplaceOperand:
    return editAsm(File, C, Into);
  }
  return false;
}

std::optional<Fix> makeFix(const FixRequest &Wanted,
                           function_ref<const TokenFile *(Name)> Open) {
  Fix Result{Wanted.Title, Wanted.IsSafe, {}};
  for (const Change &C : Wanted.Changes)
    if (const TokenFile *File = Open(C.At.File);
        !File || !makeEdits(*File, C, Result))
      return std::nullopt;
  EditSet Sorted;
  Sorted.add(Result);
  Result.Edits.clear();
  for (const auto &[File, Edits] : Sorted.byFile())
    llvm::append_range(Result.Edits, Edits);
  return Result.Edits.empty() ? std::nullopt : std::optional(Result);
}

} // namespace culint
