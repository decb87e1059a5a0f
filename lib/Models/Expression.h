// The arithmetic in a model's operands, such as `load(this) + index * element`.

#ifndef CULINT_MODELS_EXPRESSION_H
#define CULINT_MODELS_EXPRESSION_H

#include "IR/Arithmetic.h"
#include "Support/LLVM.h"

#include <vector>

namespace culint {

struct Expression {
  enum class Kind : uint8_t {
    Number,
    /// A parameter, a fact of the declaration, or an earlier effect's result.
    Word,
    /// Operator on one operand or two.
    Operation,
    /// A value of type Loaded, at the operand.
    Load,
    /// The operand, or the pointer in it if it is an iterator or the like.
    Unwrap,
    /// The size of what the operand, a parameter, points to.
    Pointee,
  };

  Kind K = Kind::Number;
  BinaryOperator Operator = BinaryOperator::Add;
  ScalarType Loaded;
  int64_t Number = 0;
  std::string Word;
  std::vector<Expression> Operands;

  void forEachWord(function_ref<void(StringRef)> Visit) const;
};

Expected<Expression> parseExpression(StringRef Text);

} // namespace culint

#endif
