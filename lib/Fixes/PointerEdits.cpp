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
      return {Token + 1, Whole.end()};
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
  if (Size != Factors.begin())
    Begin = Size->begin()[-2].end();
  else if (Factors.size() > 1)
    End = Size->end()[1].begin();
  Into.Edits.push_back(
      File.replace(between(Begin, End), Factors.size() > 1 ? "" : "1"));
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
