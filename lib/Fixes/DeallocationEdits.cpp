// From one way of freeing memory to another.

#include "Fixes/MakeFix.h"
#include "Fixes/WrittenCall.h"

namespace culint {
namespace {

struct Deallocation {
  Tokens Whole, Pointer;
  /// Empty for a `delete`.
  Tokens Callee;
};

std::optional<Deallocation> deallocationAt(const TokenFile &File,
                                           const Change &C) {
  if (!C.Subject.str().starts_with("operator delete")) {
    std::optional<WrittenCall> Call = callAt(File, C.At, C.Subject);
    if (!Call || Call->Arguments.size() != 1)
      return std::nullopt;
    return Deallocation{Call->Whole, Call->Arguments.front(), Call->Callee};
  }
  Tokens Whole = File.under(C.At);
  if (Whole.size() < 2 || Whole.front() != "delete" ||
      firstOf(File.after(Whole)) != ";")
    return std::nullopt;
  Tokens Pointer =
      Whole.drop_front(spells(Whole.take_front(3), "delete[]") ? 3 : 1);
  if (Pointer.empty())
    return std::nullopt;
  return Deallocation{Whole, groupAt(Pointer).size() == Pointer.size()
                                 ? inside(Pointer)
                                 : Pointer};
}

bool isStatement(const TokenFile &File, Tokens Run) {
  Tokens Before = File.before(Run);
  bool FollowsCondition =
      lastOf(Before) == ")" &&
      isOneOf(lastOf(Before.drop_back(groupEnding(Before).size())),
              {"if", "for", "while"});
  return firstOf(File.after(Run)) == ";" &&
         (FollowsCondition || isOneOf(lastOf(Before), {";", "{", "}", "else"}));
}

/// `CHECK(call)`, if \p Call is all that a function or macro is given.
Tokens checkAround(const TokenFile &File, Tokens Call) {
  Tokens Before = File.before(Call);
  if (lastOf(Before) != "(" || firstOf(File.after(Call)) != ")")
    return {};
  do
    Before = Before.drop_back();
  while (isIdentifier(lastOf(Before)) &&
         lastOf(Before = Before.drop_back()) == "::");
  return {Before.end(), Call.end() + 1};
}

} // namespace

bool editDeallocation(const TokenFile &File, const Change &C, Fix &Into) {
  std::optional<Deallocation> Old = deallocationAt(File, C);
  if (!Old)
    return false;
  auto [Whole, Pointer, Callee] = *Old;
  // A smart pointer keeps what it lends.
  if (spells(withoutVoidCasts(Pointer).take_back(4), ".get()"))
    return false;
  bool Deletes = StringRef(C.New).starts_with("delete");
  // The host's own ways give no status, so the check of one has to go.
  if ((Deletes || C.New == "free") && !isStatement(File, Whole)) {
    Whole = checkAround(File, Whole);
    Into.IsSafe = false;
    if (Whole.empty() || !isStatement(File, Whole))
      return false;
  }
  // `return free(p);` must go on returning nothing.
  bool GainsStatus =
      !C.Subject.str().starts_with("cu") && C.New.starts_with("cu");
  std::string New = GainsStatus && lastOf(File.before(Whole)) == "return"
                        ? "(void)" + C.New
                        : C.New;
  if (!Deletes && Callee.begin() == Whole.begin()) {
    Into.Edits.push_back(File.replace(textOf(Callee), New));
    return true;
  }
  if (Deletes)
    Pointer = withoutVoidCasts(Pointer);
  if (Pointer.empty() || (Deletes && !isPostfixExpression(Pointer)))
    return false;

  StringRef Outer = textOf(Whole), Inner = textOf(Pointer);
  Into.Edits.push_back(File.replace(between(Outer.begin(), Inner.begin()),
                                    New + (Deletes ? " " : "(")));
  Into.Edits.push_back(
      File.replace(between(Inner.end(), Outer.end()), Deletes ? "" : ")"));
  return true;
}

} // namespace culint
