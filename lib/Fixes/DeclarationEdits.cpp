// Finds the place for a new declaration. Macros and conditionals can mislead
// it, so what it adds is always parsed before it is offered.

#include "Fixes/MakeFix.h"

#include "Frontend/RawTokens.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

/// What the tokens before a place say of it.
struct Surroundings {
  /// The last token before the declaration of a namespace's that it is in.
  StringRef Boundary;
  /// How many conditionals it is in.
  int Conditionals = 0;
};

bool opensNamespace(Tokens Head) {
  return llvm::is_contained(Head.take_front(2), "namespace") ||
         (Head.size() == 2 && Head.front() == "extern");
}

Surroundings surroundingsOf(const TokenFile &File, Tokens Place) {
  Surroundings Result;
  int Depth = 0;
  const StringRef *Start = File.all().begin();
  for (Tokens Rest = File.before(Place); !Rest.empty();) {
    Tokens Taken = File.directiveAt(Rest);
    bool Ends = Taken.begin() == Start;
    if (Taken.empty()) {
      Taken = Rest.take_front();
      StringRef Token = Taken.front();
      if (Token == "{" && (Depth > 0 || !opensNamespace({Start, Rest.begin()})))
        ++Depth;
      else if (Token == "}" && Depth > 0)
        --Depth;
      Ends = Depth == 0 && isOneOf(Token, {";", "{", "}"});
    } else if (Taken.size() > 1) {
      Result.Conditionals += Taken[1].starts_with("if") - (Taken[1] == "endif");
    }
    if (Ends) {
      Result.Boundary = Taken.back();
      Start = Taken.end();
    }
    Rest = Rest.drop_front(Taken.size());
  }
  return Result;
}

} // namespace

bool addDeclaration(const TokenFile &File, const Change &C, Fix &Into) {
  Tokens Place = File.from(C.At);
  if (C.At && Place.empty())
    return false;
  Surroundings Around = C.At ? surroundingsOf(File, Place) : Surroundings();
  if (C.K == Change::Kind::Append) {
    // Under other flags the end of the file may lack the definition.
    Into.IsSafe &= Around.Conditionals == 0;
    bool EndsLine = File.Text.ends_with("\n") || File.Text.ends_with("\r");
    Into.Edits.push_back(File.insertAfter(File.Text, EndsLine ? "\n" : "\n\n"));
    // Line by line, since another fix may want some of them too.
    for (StringRef Line : llvm::split(C.New, '\n'))
      Into.Edits.push_back(File.insertAfter(File.Text, Line + "\n"));
    return true;
  }
  // An earlier fix may have added it. Anything else of that name is a rival.
  if (Tokens Before = File.before(Place);
      llvm::is_contained(Before, C.Subject.str()))
    return !std::ranges::search(Before, rawTokens(C.New)).empty();
  if (Around.Boundary.empty())
    return false;
  // Straight after what comes before, to leave a comment with its declaration.
  StringRef Rest = File.Text.substr(Around.Boundary.end() - File.Text.data());
  Rest = Rest.substr(Rest.find_first_of("\r\n"));
  Rest.consume_front("\r");
  Rest.consume_front("\n");
  if (Rest.data() > Place.front().data())
    return false;
  bool IsSetApart = Rest.starts_with("\r") || Rest.starts_with("\n");
  Into.Edits.push_back(
      File.insertBefore(Rest, "\n" + C.New + (IsSetApart ? "\n" : "\n\n")));
  return true;
}

} // namespace culint
