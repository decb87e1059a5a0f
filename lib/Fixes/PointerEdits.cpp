// Edits to expressions that make a pointer.

#include "Fixes/MakeFix.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

/// The part of `p[offset]`, `p + (offset)` or `p + offset` with the offset's
/// factors outermost.
Tokens offsetIn(Tokens Whole) {
  Tokens Last = groupEnding(Whole), Front = Whole.drop_back(Last.size());
  if (!Last.empty() && (isOneOf(lastOf(Front), {"+", "-", "+=", "-="}) ||
                        (Last.front() == "[" && isPostfixExpression(Whole))))
    return inside(Last);
  SmallVector<const StringRef *> Outermost = outermost(Whole);
  for (const StringRef *Token : llvm::reverse(Outermost))
    if (isOneOf(*Token, {"+", "-", "+=", "-="}))
      // After a sign, the offset is not all that follows.
      return Token == Whole.begin() ||
                     isOneOf(Token[-1], {"+", "-", "+=", "-=", "*"})
                 ? Tokens()
                 : Tokens(Token + 1, Whole.end());
  return {};
}

/// Whether \p Written is \p Spelling or its last parts. If the parts that it
/// leaves out are a template's, it names something else in other instances.
bool alwaysNames(Tokens Written, StringRef Spelling) {
  if (firstOf(Written) == "::")
    Written = Written.drop_front();
  while (!spells(Written, Spelling)) {
    auto [Scope, Rest] = Spelling.split("::");
    if (Rest.empty() || Scope.contains('<'))
      return false;
    Spelling = Rest;
  }
  return true;
}

bool endsOperand(StringRef Token) {
  return Token == "]" || llvm::isDigit(Token.front()) ||
         (isIdentifier(Token) && Token != "return");
}

} // namespace

bool editOffset(const TokenFile &File, const Change &C, Fix &Into) {
  Tokens Offset = offsetIn(File.under(C.At));
  if (llvm::count(Offset, "sizeof") != 1 ||
      llvm::any_of(outermost(Offset), [](const StringRef *Token) {
        return isOneOf(*Token, {"+", "-", "/", "%", "<<", ">>", "&", "|", "?"});
      }))
    return false;
  SmallVector<Tokens> Factors = splitAt(Offset, "*");
  const auto *Size = llvm::find_if(Factors, [](Tokens Factor) {
    return firstOf(Factor) == "sizeof" && Factor.size() > 1 &&
           groupAt(Factor.drop_front()).size() + 1 == Factor.size();
  });
  if (Size == Factors.end())
    return false;
  StringRef Own = textOf(*Size);
  const char *Begin = Own.begin(), *End = Own.end();
  bool IsLast = Size + 1 == Factors.end();
  if (!IsLast)
    End = Size->end()[1].begin();
  else if (Factors.size() > 1)
    Begin = Size->begin()[-2].end();
  // The sizeof has made the products after it 64 bits wide, and they stay so.
  size_t Others = llvm::count_if(Factors, std::not_fn(&Tokens::empty)) - 1;
  Into.Edits.push_back(File.replace(between(Begin, End), Others == 0 ? "1"
                                                         : Others > 1 && !IsLast
                                                             ? "(size_t)"
                                                             : ""));
  return true;
}

bool editAddress(const TokenFile &File, const Change &C, Fix &Into) {
  Tokens Named = File.under(C.At), Before = File.before(Named);
  if (Named.empty() || Before.size() < 2 ||
      isOneOf(Before.back(), {".", "->", "::"}) ||
      !alwaysNames(Named, C.Subject.str()))
    return false;
  StringRef Next = firstOf(File.after(Named));
  bool IsSelected = isOneOf(Next, {"[", ".", "->", "(", "++", "--"});
  std::string Address = C.New;
  if (Before.back() == "&" && !IsSelected &&
      !endsOperand(Before.drop_back().back()))
    Named = {Named.begin() - 1, Named.end()};
  else if (C.K == Change::Kind::ReplaceVariable)
    Address = IsSelected ? "(*" + Address + ")" : "*" + Address;
  else if (IsSelected)
    return false;
  Into.Edits.push_back(File.replace(textOf(Named), Address));
  return true;
}

} // namespace culint
