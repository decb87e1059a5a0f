#include "Fixes/WrittenCall.h"

namespace culint {
namespace {

/// The toolkit's headers add suffixes with macros, and its overloads for C++
/// have template arguments.
bool namesFunction(StringRef Token, StringRef Function) {
  return isIdentifier(Token) && Function.consume_front(Token) &&
         (Function.empty() || Function.starts_with("<") ||
          Function.starts_with("_v2") || Function.starts_with("_pt"));
}

bool leavesAngleOpen(Tokens Argument) {
  int Open = 0;
  for (const StringRef *Token : outermost(Argument))
    Open += (*Token == "<") - (*Token == ">") - 2 * (*Token == ">>");
  return Open > 0;
}

bool isVoidPointer(Tokens Type) {
  return llvm::is_contained(Type, "void") &&
         llvm::all_of(Type, [](StringRef Token) {
           return isOneOf(Token, {"void", "const", "*"});
         });
}

} // namespace

std::optional<WrittenCall> callAt(const TokenFile &File, Location Where,
                                  Name Function) {
  Tokens Callee = File.under(Where);
  if (!namesFunction(lastOf(Callee), Function.str()))
    return std::nullopt;
  Tokens List = groupAt(File.after(Callee));
  if (firstOf(List) != "(")
    return std::nullopt;
  WrittenCall Call{
      {Callee.begin(), List.end()}, Callee, splitAt(inside(List), ",")};
  for (Tokens Argument : Call.Arguments)
    if (Argument.empty() || leavesAngleOpen(Argument))
      return std::nullopt;
  return Call;
}

Tokens withoutVoidCasts(Tokens Expression) {
  Tokens Front = groupAt(Expression), Back = groupEnding(Expression);
  if (firstOf(Front) == "(" && Front.size() == Expression.size())
    return withoutVoidCasts(inside(Front));
  if (firstOf(Front) == "(" && isVoidPointer(inside(Front)))
    return withoutVoidCasts(Expression.drop_front(Front.size()));
  if (Tokens Cast = Expression.drop_back(Back.size());
      firstOf(Cast).ends_with("_cast") && Cast.size() > 3 && !Back.empty() &&
      isVoidPointer(inside(Cast.drop_front())))
    return withoutVoidCasts(inside(Back));
  return Expression;
}

} // namespace culint
