// Edits to a guard, to an index, and to the division that gives a grid.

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

bool widenProduct(const TokenFile &File, const Change &C, Fix &Into) {
  Tokens Whole = File.under(C.At);
  // A cast binds more tightly than the operator, so it takes the first factor.
  if (splitAt(Whole, "*").size() < 2 && splitAt(Whole, "<<").size() < 2)
    return false;
  Into.Edits.push_back(File.insertBefore(Whole.front(), "(" + C.New + ")"));
  return true;
}

bool widenVariable(const TokenFile &File, const Change &C, Fix &Into) {
  Tokens Rest = File.from(C.At);
  if (Rest.empty())
    return false;
  // Back to the `=`, out of any parentheses.
  Tokens Front = File.before(Rest);
  while (!Front.empty() &&
         !isOneOf(Front.back(), {"=", "+=", "-=", "[", ";", "{", "}"}))
    Front = Front.drop_back(std::max<size_t>(groupEnding(Front).size(), 1));
  // A subscript takes any width.
  if (lastOf(Front) != "=" || Front.size() < 3)
    return lastOf(Front) == "[" || lastOf(Front) == "+=";
  Front = Front.drop_back(2);
  if (isOneOf(Front.back(), {"*", "auto", "__restrict__", "size_t", "int64_t",
                             "uint64_t", "long", "ptrdiff_t"}))
    return true;
  size_t Length = 0;
  for (StringRef Token : llvm::reverse(Front)) {
    if (!isOneOf(Token, {"int", "unsigned", "signed", "int32_t", "uint32_t",
                         "uint", "std", "::"}))
      break;
    ++Length;
  }
  if (Length != 0)
    Into.Edits.push_back(File.replace(textOf(Front.take_back(Length)), C.New));
  return Length != 0;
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
