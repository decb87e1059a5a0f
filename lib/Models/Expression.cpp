#include "Models/Expression.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

using enum BinaryOperator;
using Kind = Expression::Kind;

struct Infix {
  StringLiteral Spelling;
  unsigned Precedence;
  BinaryOperator Operator;
  bool IsSwapped = false;
};

/// `and` and `or` take truths, and evaluate both.
constexpr Infix Infixes[] = {
    {"or ", 1, Or},      {"and ", 2, And},       {"==", 3, Equal},
    {"!=", 3, NotEqual}, {"<=", 3, LessOrEqual}, {">=", 3, LessOrEqual, true},
    {"<", 3, Less},      {">", 3, Less, true},   {"+", 4, Add},
    {"-", 4, Subtract},  {"*", 5, Multiply},     {"/", 5, Divide},
    {"%", 5, Remainder}};

struct Builtin {
  StringLiteral Spelling;
  size_t Arity;
  Kind K;
  BinaryOperator Operator = Add;
  ScalarType Loaded = {};
};

constexpr Builtin Builtins[] = {
    {"load", 1, Kind::Load, Add, ScalarType::pointer()},
    {"size", 1, Kind::Load, Add, SizeType},
    {"long", 1, Kind::Load, Add, Int64Type},
    {"int", 1, Kind::Load, Add, Int32Type},
    {"uint", 1, Kind::Load, Add, UInt32Type},
    {"pointer", 1, Kind::Unwrap},
    {"pointee", 1, Kind::Pointee},
    {"min", 2, Kind::Operation, Minimum},
    {"max", 2, Kind::Operation, Maximum},
    {"pow", 2, Kind::Operation, Power},
    {"ceil", 1, Kind::Operation, Ceil},
    {"floor", 1, Kind::Operation, Floor},
    {"round", 1, Kind::Operation, Round},
    {"sqrt", 1, Kind::Operation, SquareRoot},
    {"log2", 1, Kind::Operation, Log2}};

/// A function that is written in terms of the others, with operands a, b and c.
struct Macro {
  StringLiteral Spelling;
  size_t Arity;
  StringLiteral Body;
};

constexpr Macro Macros[] = {{"abs", 1, "max(a, 0 - a)"},
                            {"choose", 3, "(a != 0) * b + (a == 0) * c"},
                            {"vector", 2, "1 + (a - 1) * abs(b)"},
                            {"matrix", 3, "(a > 0) * (c * (b - 1) + a)"}};

void substitute(Expression &Into, ArrayRef<Expression> Given) {
  if (Into.K == Kind::Word)
    Into = Given[Into.Word.front() - 'a'];
  else
    for (Expression &Each : Into.Operands)
      substitute(Each, Given);
}

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}

  Expected<Expression> parseAll() {
    Expression All = parse(0);
    if (!Rest.ltrim().empty())
      fail("an operator");
    if (!Problem.empty())
      return llvm::createStringError(Problem);
    return All;
  }

private:
  bool take(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }

  void fail(const Twine &Wanted) {
    if (Problem.empty())
      Problem =
          ("expected " + Wanted +
           (Rest.empty() ? " at the end" : " before '" + Rest.str() + "'"))
              .str();
    Rest = "";
  }

  Expression parse(unsigned Above) {
    Expression Left = parseOperand();
    while (true) {
      const Infix *Next = llvm::find_if(Infixes, [&](const Infix &Each) {
        return Rest.ltrim().starts_with(Each.Spelling);
      });
      if (Next == std::end(Infixes) || Next->Precedence <= Above)
        return Left;
      take(Next->Spelling);
      Expression Both{.K = Kind::Operation, .Operator = Next->Operator};
      Both.Operands.push_back(std::move(Left));
      Both.Operands.push_back(parse(Next->Precedence));
      if (Next->IsSwapped)
        std::swap(Both.Operands[0], Both.Operands[1]);
      Left = std::move(Both);
    }
  }

  Expression parseOperand() {
    Expression Result;
    if (take("(")) {
      Result = parse(0);
      if (!take(")"))
        fail("')'");
      return Result;
    }
    if (!Rest.consumeInteger(10, Result.Number))
      return Result;
    StringRef Word =
        Rest.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
    if (Word.empty())
      fail("a name or a number");
    Rest = Rest.drop_front(Word.size());
    return take("(") ? parseCall(Word)
                     : Expression{.K = Kind::Word, .Word = Word.str()};
  }

  Expression parseCall(StringRef Word) {
    for (const Macro &Each : Macros)
      if (Each.Spelling == Word) {
        Expression Result = Parser(Each.Body).parse(0);
        substitute(Result, parseArguments(Each.Arity));
        return Result;
      }
    const Builtin *Called = llvm::find_if(
        Builtins, [&](const Builtin &Each) { return Each.Spelling == Word; });
    if (Called == std::end(Builtins)) {
      fail("a known function in place of '" + Word + "'");
      return {};
    }
    return {.K = Called->K,
            .Operator = Called->Operator,
            .Loaded = Called->Loaded,
            .Operands = parseArguments(Called->Arity)};
  }

  std::vector<Expression> parseArguments(size_t Count) {
    std::vector<Expression> All;
    for (size_t Left = Count; Left != 0; --Left) {
      All.push_back(parse(0));
      if (!take(Left == 1 ? ")" : ","))
        fail(Left == 1 ? "')'" : "','");
    }
    return All;
  }

  StringRef Rest;
  std::string Problem;
};

} // namespace

void Expression::forEachWord(function_ref<void(StringRef)> Visit) const {
  if (K == Kind::Word)
    Visit(Word);
  for (const Expression &Each : Operands)
    Each.forEachWord(Visit);
}

Expected<Expression> parseExpression(StringRef Text) {
  return Parser(Text).parseAll();
}

} // namespace culint
