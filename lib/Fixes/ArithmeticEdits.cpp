// Edits to a guard, and to the division that gives a grid.

#include "Fixes/MakeFix.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {

bool editDivision(const TokenFile &File, const Change &C, Fix &Into) {
  Tokens Whole = File.under(C.At);
  SmallVector<Tokens> Parts = splitAt(Whole, "/");
  if (Parts.size() != 2 || Parts[0].empty() || Parts[1].empty())
    return false;
  // The divisor is written twice, so it must be short and have no effect.
  Tokens Dividend = Parts[0], Divisor = Parts[1];
  if (llvm::any_of(Divisor, [](StringRef Token) {
        return !isIdentifier(Token) && !llvm::isDigit(Token.front()) &&
               !isOneOf(Token, {".", "->", "::"});
      }))
    return false;
  Into.Edits.push_back(
      File.replace(textOf(Dividend),
                   "(" + textOf(Dividend) + " + " + textOf(Divisor) + " - 1)"));
  return true;
}

bool editComparison(const TokenFile &File, const Change &C, Fix &Into) {
  SmallVector<const StringRef *> Found = outermost(File.under(C.At));
  llvm::erase_if(Found, [](const StringRef *Token) {
    return !isOneOf(*Token, {"<", "<=", ">", ">="});
  });
  if (Found.size() != 1)
    return false;
  StringRef Old = *Found.front();
  Into.Edits.push_back(
      File.replace(Old, Old.take_front() + (Old.size() == 1 ? "=" : "")));
  return true;
}

} // namespace culint
