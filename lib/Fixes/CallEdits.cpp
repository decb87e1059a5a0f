// Edits to the arguments of a call.

#include "Fixes/MakeFix.h"
#include "Fixes/WrittenCall.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

/// An edit's text must not carry the file's own line ends.
bool isOnOneLine(Tokens Run) {
  return textOf(Run).find_first_of("\r\n") == StringRef::npos;
}

/// Whether \p Identifier may be a macro such as `#define N 1 << 20`. What the
/// file does not say, its capitals must.
bool mayBeLooseMacro(const TokenFile &File, StringRef Identifier) {
  bool IsVariable = false, IsMacro = false;
  for (Tokens Rest = File.all(); Rest.size() > 2; Rest = Rest.drop_front()) {
    IsVariable |= Rest[0] == Identifier && Rest[1] == "=";
    if (Rest[1] != "define" || Rest[2] != Identifier)
      continue;
    if (outermost(File.directiveAt(Rest)).size() > 4)
      return true;
    IsMacro = true;
  }
  return !IsVariable && !IsMacro && llvm::none_of(Identifier, llvm::isLower);
}

bool needsParentheses(const TokenFile &File, Tokens Factor) {
  return llvm::any_of(outermost(Factor), [&](const StringRef *Token) {
    if (isIdentifier(*Token))
      return mayBeLooseMacro(File, *Token);
    return !llvm::isDigit(Token->front()) &&
           !isOneOf(*Token, {"*", ".", "->", "::", "(", "["});
  });
}

/// What \p Pointer leads to in \p Steps, as an operand for sizeof.
std::string pointeeOf(Tokens Pointer, size_t Steps) {
  Pointer = withoutVoidCasts(Pointer);
  if (firstOf(Pointer) == "&") {
    Pointer = Pointer.drop_front();
    --Steps;
  }
  return isPostfixExpression(Pointer) && isOnOneLine(Pointer)
             ? std::string(Steps, '*') + textOf(Pointer).str()
             : "";
}

/// The T of `(T *)call` or `static_cast<T *>(call)`, unless it is a byte.
std::string castOf(const TokenFile &File, Tokens Call) {
  Tokens Before = File.before(Call), Type;
  if (lastOf(Before) == ")" && !groupEnding(Before).empty())
    Type = inside(groupEnding(Before));
  else if (spells(Before.take_back(2), ">(") &&
           firstOf(File.after(Call)) == ")")
    for (Tokens Rest = Before.drop_back(2);
         Type.empty() &&
         (isIdentifier(lastOf(Rest)) || isOneOf(lastOf(Rest), {"*", "::"}));) {
      Rest = Rest.drop_back();
      if (lastOf(Rest) == "<" && lastOf(Rest.drop_back()).ends_with("_cast"))
        Type = Before.drop_back(2).drop_front(Rest.size());
    }
  if (Type.size() < 2 || Type.back() != "*" || !isOnOneLine(Type))
    return "";
  Type = Type.drop_back();
  return isOneOf(Type.back(), {"void", "char", "byte", "int8_t", "uint8_t"})
             ? ""
             : textOf(Type).str();
}

bool scale(const TokenFile &File, const WrittenCall &Call, const Change &C,
           Fix &Into) {
  std::string Element = C.Indices.size() == 1 ? castOf(File, Call.Whole) : "";
  for (uint32_t Index : llvm::drop_begin(C.Indices))
    if (std::string Other = pointeeOf(
            Call.Arguments[Index], C.K == Change::Kind::ScaleByElement ? 1 : 2);
        !Other.empty() && (Element.empty() || Other.size() < Element.size()))
      Element = Other;
  Tokens Count = Call.Arguments[C.Indices.front()];
  // The analysis takes `8 * sizeof(T)` for bits, but here it may be bytes.
  if (Element.empty() ||
      (llvm::is_contained(Count, "sizeof") && !llvm::is_contained(Count, "/")))
    return false;
  bool Encloses = needsParentheses(File, Count);
  if (Encloses)
    Into.Edits.push_back(File.insertBefore(Count.front(), "("));
  Into.Edits.push_back(File.insertAfter(
      Count.back(), Twine(Encloses ? ")" : "") + " * sizeof(" + Element + ")"));
  return true;
}

/// `&table[0]` is the table too.
bool removeAddressOf(const TokenFile &File, Tokens Argument, Fix &Into) {
  Tokens Variable = Argument.drop_front();
  while (spells(Variable.take_back(3), "[0]"))
    Variable = Variable.drop_back(3);
  if (Argument.front() != "&" || !isPostfixExpression(Variable) ||
      !isOnOneLine(Variable) || !llvm::all_of(Variable, [](StringRef Token) {
        return isIdentifier(Token) || Token == "::";
      }))
    return false;
  Into.Edits.push_back(File.replace(textOf(Argument), textOf(Variable)));
  return true;
}

} // namespace

bool editCall(const TokenFile &File, const Change &C, Fix &Into) {
  std::optional<WrittenCall> Call = callAt(File, C.At, C.Subject);
  if (!Call || llvm::any_of(C.Indices, [&](uint32_t Index) {
        return Index >= Call->Arguments.size();
      }))
    return false;
  ArrayRef<Tokens> Arguments = Call->Arguments;
  switch (C.K) {
  case Change::Kind::ReplaceArgument:
    // An enumerator may have its type's name before it.
    for (Tokens Argument : Arguments)
      if (Argument.back() == C.Old && isPostfixExpression(Argument) &&
          (Argument.size() == 1 || lastOf(Argument.drop_back()) == "::")) {
        Into.Edits.push_back(File.replace(Argument.back(), C.New));
        return true;
      }
    return false;
  case Change::Kind::SwapArguments:
    if (Arguments.size() < 4 || !isOnOneLine(Arguments[0]) ||
        !isOnOneLine(Arguments[1]))
      return false;
    for (size_t Index : {0, 1})
      Into.Edits.push_back(
          File.replace(textOf(Arguments[Index]), textOf(Arguments[1 - Index])));
    return true;
  case Change::Kind::RemoveAddressOf:
    return removeAddressOf(File, Arguments[C.Indices.front()], Into);
  default:
    return scale(File, *Call, C, Into);
  }
}

} // namespace culint
