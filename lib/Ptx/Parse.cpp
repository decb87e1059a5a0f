#include "Ptx/Code.h"
#include "Ptx/InstructionTable.h"
#include "Ptx/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::ptx {
namespace {

using Kind = Token::Kind;

/// A scope may be opened in one statement and closed in another, so braces
/// need not match.
class Parser {
public:
  explicit Parser(ArrayRef<Token> Tokens) : Rest(Tokens) {}

  std::vector<Instruction> run() && {
    while (!Rest.empty())
      item();
    for (const Branch &Each : Branches)
      resolve(Each);
    return std::move(Instructions);
  }

private:
  struct Declaration {
    StringRef Name;
    unsigned Scope;
    /// `r<4>` declares r0 to r3.
    bool IsNumbered;
  };
  struct Label {
    StringRef Name;
    unsigned Scope;
    unsigned Next;
  };
  struct Branch {
    unsigned At;
    SmallVector<unsigned, 4> Scopes;
  };

  bool consume(char Mark) {
    bool IsThere = !Rest.empty() && Rest.front().is(Mark);
    Rest = Rest.drop_front(IsThere);
    return IsThere;
  }

  void item() {
    if (consume('{')) {
      Open.push_back(++LastScope);
    } else if (consume('}')) {
      if (Open.size() > 1)
        Open.pop_back();
    } else if (Rest.size() > 1 && Rest[1].is(':')) {
      Labels.push_back({Rest[0].Text, Open.back(),
                        static_cast<unsigned>(Instructions.size())});
      Rest = Rest.drop_front(2);
    } else if (!consume(';')) {
      ArrayRef<Token> Line =
          Rest.take_until([](const Token &T) { return T.is(';'); });
      Rest = Rest.drop_front(Line.size());
      bool IsWhole = consume(';');
      StringRef First = Line.front().Text;
      if (IsWhole &&
          llvm::is_contained({"reg", "shared", "local", "param", "pragma"},
                             First.drop_front().split('.').first) &&
          First.starts_with("."))
        declare(Line);
      else
        instruction(Line, IsWhole);
    }
  }

  void declare(ArrayRef<Token> Line) {
    for (auto [Index, T] : llvm::enumerate(Line))
      if (T.K == Kind::Word && !T.Text.starts_with("."))
        Declared.push_back(
            {T.Text, Open.back(),
             Index + 1 < Line.size() && Line[Index + 1].is('<')});
  }

  Register registerOf(const Token &T) const {
    if (T.K == Kind::Operand)
      return {.Operand = T.Index};
    StringRef Name = T.Text.split('.').first;
    for (const Declaration &D : llvm::reverse(Declared))
      if (llvm::is_contained(Open, D.Scope) &&
          D.Name == (D.IsNumbered ? Name.rtrim("0123456789") : Name))
        return {.Name = Name, .Scope = D.Scope};
    // `%tid.x` and `%tid.y` are not parts of one value.
    return {.Name = T.Text};
  }

  Argument argument(ArrayRef<Token> Tokens) const {
    Argument A{.IsVector = Tokens.front().is('{'),
               .IsAddress = Tokens.front().is('['),
               .IsList = Tokens.front().is('(')};
    int64_t Sign = 1;
    for (const Token &T : Tokens) {
      if (T.K == Kind::Word || T.K == Kind::Operand) {
        A.Registers.push_back(registerOf(T));
        if (Sign < 0 ||
            (T.Text.contains('.') && A.Registers.back().Name != T.Text))
          A.Number.reset();
      } else if (T.is('-')) {
        Sign = -Sign;
      } else if (uint32_t Number = 0;
                 T.K == Kind::Number && A.Number &&
                 !T.Text.rtrim('U').getAsInteger(0, Number)) {
        *A.Number += std::exchange(Sign, 1) * Number;
      } else if (!T.is('+') && !T.is('[') && !T.is(']')) {
        A.Number.reset();
      }
    }
    if (A.Registers.size() > 1)
      A.Number.reset();
    return A;
  }

  /// Returns whether they are well formed.
  bool addArguments(Instruction &I, ArrayRef<Token> Tokens) const {
    int Depth = 0;
    while (!Tokens.empty()) {
      ArrayRef<Token> Part = Tokens.take_until([&](const Token &T) {
        Depth += (T.is('{') || T.is('[') || T.is('(')) -
                 (T.is('}') || T.is(']') || T.is(')'));
        return Depth == 0 && T.is(',');
      });
      if (Part.empty())
        return false;
      I.Arguments.push_back(argument(Part));
      Tokens = Tokens.drop_front(std::min(Part.size() + 1, Tokens.size()));
    }
    return Depth == 0;
  }

  void instruction(ArrayRef<Token> Line, bool IsWhole) {
    Instruction &I = Instructions.emplace_back();
    if (llvm::any_of(Line, [](const Token &T) { return T.K == Kind::Pasted; }))
      return;
    if (Line.size() > 2 && Line[0].is('@')) {
      bool IsNegated = Line[1].is('!');
      I.If = {registerOf(Line[1 + IsNegated]), IsNegated};
      Line = Line.drop_front(2 + IsNegated);
    }
    if (Line.empty() || Line.front().K != Kind::Word)
      return;
    // White space may stand before a modifier.
    const char *Begin = Line.front().Text.begin();
    do
      I.Opcode = {Begin,
                  static_cast<size_t>(Line.consume_front().Text.end() - Begin)};
    while (!Line.empty() && Line.front().Text.starts_with("."));
    if (!addArguments(I, Line) || !IsWhole ||
        llvm::any_of(I.Opcode, llvm::isSpace))
      return;
    classify(I);
    if (I.name() == "bra")
      Branches.push_back(
          {static_cast<unsigned>(Instructions.size() - 1), Open});
  }

  void resolve(const Branch &B) {
    Instruction &I = Instructions[B.At];
    if (I.Arguments.size() == 1 && I.Arguments[0].Registers.size() == 1)
      for (unsigned Scope : B.Scopes)
        for (const Label &L : Labels)
          if (L.Scope == Scope && L.Name == I.Arguments[0].Registers[0].Name)
            I.Target = L.Next;
    if (!I.Target)
      I.Traits = 0;
  }

  ArrayRef<Token> Rest;
  std::vector<Instruction> Instructions;
  SmallVector<unsigned, 4> Open = {1};
  unsigned LastScope = 1;
  std::vector<Declaration> Declared;
  std::vector<Label> Labels;
  std::vector<Branch> Branches;
};

} // namespace

Code parse(StringRef Text, ArrayRef<StringRef> Labels, bool IsBasic) {
  TokenList List = tokenise(Text, Labels, IsBasic);
  return {Parser(List.Tokens).run(), std::move(List.Mentions)};
}

} // namespace culint::ptx
