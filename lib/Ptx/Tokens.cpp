#include "Ptx/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::ptx {
namespace {

using Kind = Token::Kind;

bool isWordCharacter(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '$' || C == '.';
}

class Tokeniser {
public:
  Tokeniser(StringRef Text, ArrayRef<StringRef> Labels, bool IsBasic)
      : Rest(Text), Labels(Labels), IsBasic(IsBasic) {}

  TokenList run() && {
    while (!(Rest = Rest.ltrim()).empty()) {
      StringRef Start = Rest;
      if (Rest.consume_front("//")) {
        skipPast("\n");
      } else if (Rest.consume_front("/*")) {
        skipPast("*/");
      } else if (Rest.consume_front("\"")) {
        skipPast("\"");
        add(Kind::String, Start);
      } else if (startsEscapedMark()) {
        Rest = Rest.drop_front();
      } else if (isWordCharacter(Rest.front()) || Rest.front() == '%') {
        word();
      } else {
        Rest = Rest.drop_front();
        add(Kind::Punctuation, Start);
      }
    }
    return std::move(Result);
  }

private:
  void add(Kind K, StringRef Start, unsigned Index = 0) {
    Result.Tokens.push_back({K, Start.drop_back(Rest.size()), Index});
  }

  /// Clang's `%{`, `%|` and `%}`.
  bool startsEscapedMark() const {
    return Rest.size() > 1 && Rest[0] == '%' &&
           StringRef("{|}").contains(Rest[1]);
  }

  std::optional<unsigned> consumeOperand() {
    StringRef After = Rest;
    if (IsBasic || !After.consume_front("%"))
      return std::nullopt;
    unsigned Index = 0;
    if (After.consume_front("[")) {
      auto [Label, Tail] = After.split(']');
      const StringRef *Found = llvm::find(Labels, Label);
      if (Found == Labels.end())
        return std::nullopt;
      Index = Found - Labels.begin();
      After = Tail;
    } else if (After.consumeInteger(10, Index)) {
      return std::nullopt;
    }
    Rest = After;
    Result.Mentions.push_back(Index);
    return Index;
  }

  void skipPast(StringRef End) {
    while (!Rest.empty() && !Rest.consume_front(End))
      if (!Rest.consume_front("%%") && !consumeOperand())
        Rest = Rest.drop_front();
  }

  /// `%n1` is an operand with a modifier, or a register with one `%`.
  bool startsModifiedOperand() const {
    return !IsBasic && Rest.size() > 2 && Rest[0] == '%' &&
           llvm::isAlpha(Rest[1]) && llvm::isDigit(Rest[2]);
  }

  void word() {
    bool IsEscaped = !IsBasic && Rest.starts_with("%%");
    bool IsPasted = startsModifiedOperand();
    StringRef Start = Rest = Rest.drop_front(IsEscaped);
    std::optional<unsigned> Operand =
        IsEscaped ? std::nullopt : consumeOperand();
    if (Operand)
      IsPasted = !Rest.empty() && isWordCharacter(Rest[0]) && Rest[0] != '.';
    else if (!Rest.consume_front("%="))
      Rest = Rest.drop_front();
    for (;;) {
      Rest = Rest.drop_while(isWordCharacter);
      if (consumeOperand())
        IsPasted = true;
      else if (!Rest.consume_front("::") && !Rest.consume_front("%="))
        break;
    }
    add(IsPasted                       ? Kind::Pasted
        : Operand                      ? Kind::Operand
        : llvm::isDigit(Start.front()) ? Kind::Number
                                       : Kind::Word,
        Start, Operand.value_or(0));
  }

  StringRef Rest;
  ArrayRef<StringRef> Labels;
  bool IsBasic;
  TokenList Result;
};

} // namespace

TokenList tokenise(StringRef Text, ArrayRef<StringRef> Labels, bool IsBasic) {
  return Tokeniser(Text, Labels, IsBasic).run();
}

} // namespace culint::ptx
