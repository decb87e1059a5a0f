#include "Suppress/Outline.h"

#include "Fixes/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

bool isAttribute(StringRef Word) {
  return (Word.starts_with("__") && Word.ends_with("__")) ||
         isOneOf(Word,
                 {"alignas", "decltype", "noexcept", "requires", "throw"});
}

/// \p Head without a leading `template <...>`.
Tokens withoutTemplate(Tokens Head) {
  while (firstOf(Head) == "template") {
    int Depth = 0;
    do {
      Head = Head.drop_front();
      Depth += (firstOf(Head) == "<") - (firstOf(Head) == ">") -
               2 * (firstOf(Head) == ">>");
    } while (Depth > 0 && !Head.empty());
    Head = Head.drop_front(!Head.empty());
  }
  return Head;
}

/// Empty unless \p Head, which a brace follows, is a function's.
std::string functionNamedBy(Tokens Head) {
  std::string Spelling;
  for (const StringRef *Token : outermost(Head)) {
    Tokens Before(Head.begin(), Token);
    Tokens List = groupAt({Token, Head.end()});
    if (*Token == "=" && lastOf(Before) != "operator")
      return "";
    // The list of the member initialisers.
    if (*Token == ":")
      break;
    if (*Token != "(" || List.empty() || Before.empty() ||
        isAttribute(Before.back()) || Before.back() == "operator")
      continue;
    const StringRef *Start = llvm::find(Before, "operator");
    Start = std::min(Start, Before.end() - 1);
    while (Start - Before.begin() >= 2 && isOneOf(Start[-1], {"::", "~"}))
      Start -= Start[-1] == "::" && isIdentifier(Start[-2]) ? 2 : 1;
    // `TEST(Suite, Case)` is named by its arguments.
    if (Before.size() == 1 && llvm::none_of(Before.back(), llvm::isLower))
      Spelling = llvm::join(Tokens(Start, List.end()), "");
    else
      return formatv("{0}/{1}", llvm::join(Tokens(Start, Token), ""),
                     inside(List).empty() ? 0
                                          : splitAt(inside(List), ",").size());
  }
  return Spelling;
}

/// Of a class or a namespace.
std::string scopeNamedBy(Tokens Head) {
  Head = Head.drop_until([](StringRef Token) {
    return isOneOf(Token, {"struct", "class", "union", "namespace"});
  });
  std::string Spelling;
  for (const StringRef *Token : outermost(Head.drop_front(!Head.empty()))) {
    if (isOneOf(*Token, {":", "<", "final", "="}))
      break;
    if (isIdentifier(*Token))
      Spelling = (Token[-1] == "::" ? Spelling : "") + Token->str() + "::";
  }
  return Spelling;
}

} // namespace

Outline::Outline(StringRef Text) {
  TokenFile File(Name(), Text);
  Lines Index(Text);
  auto LineOf = [&](StringRef Token) {
    return Index.positionOf(Token.data() - Text.data()).Line;
  };
  std::vector<std::string> Scopes;
  std::vector<StringRef> Head;
  // The braces that are open in a function, and so far at each `#if`.
  unsigned Depth = 0;
  std::vector<unsigned> DepthsAtIf;
  for (Tokens Rest = File.all(); !Rest.empty();) {
    if (Tokens Directive = File.directiveAt(Rest); !Directive.empty()) {
      StringRef Kind = lastOf(Directive.take_front(2));
      // Each arm may open the same block.
      if (Kind.starts_with("if"))
        DepthsAtIf.push_back(Depth);
      else if (Kind.starts_with("el") && !DepthsAtIf.empty())
        Depth = DepthsAtIf.back();
      else if (Kind == "endif" && !DepthsAtIf.empty())
        DepthsAtIf.pop_back();
      Rest = Rest.drop_front(Directive.size());
      continue;
    }
    StringRef Token = Rest.consume_front();
    if (Depth != 0) {
      Depth += (Token == "{") - (Token == "}");
      // A brace may have been a member's initialiser, and not the body.
      if (Depth == 0 && isOneOf(firstOf(Rest), {",", "{"}))
        for (++Depth; !Rest.empty() && Rest.consume_front() != "{";)
          ;
      else if (Depth == 0)
        Functions.back().LastLine = LineOf(Token);
      continue;
    }
    if (Token == "{") {
      Tokens Declared = withoutTemplate(Head);
      if (std::string Own = functionNamedBy(Declared); !Own.empty()) {
        Functions.push_back(
            {llvm::join(Scopes, "") + Own, LineOf(Head.front())});
        Depth = 1;
      } else {
        Scopes.push_back(scopeNamedBy(Declared));
      }
    } else if (Token == "}" && !Scopes.empty()) {
      Scopes.pop_back();
    }
    if (isOneOf(Token, {";", "{", "}"}) ||
        (Token == ":" &&
         isOneOf(lastOf(Head), {"public", "protected", "private"})))
      Head.clear();
    else
      Head.push_back(Token);
  }
}

StringRef Outline::functionAt(uint32_t Line) const {
  auto After = llvm::partition_point(
      Functions, [&](const Function &F) { return F.FirstLine <= Line; });
  return After != Functions.begin() && Line <= After[-1].LastLine
             ? StringRef(After[-1].Spelling)
             : "";
}

bool Outline::has(StringRef Spelling) const {
  return llvm::any_of(
      Functions, [&](const Function &F) { return F.Spelling == Spelling; });
}

} // namespace culint
