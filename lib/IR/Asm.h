#ifndef CULINT_IR_ASM_H
#define CULINT_IR_ASM_H

#include "IR/Location.h"

#include <vector>

namespace culint {

struct AsmOperand {
  enum class Type : uint8_t { Integer, Floating, Pointer, Other };

  Name Constraint;
  /// What `%[name]` calls it, if anything.
  Name Label;
  /// The expression, with macros expanded.
  Name Spelling;
  Type Is = Type::Other;
  /// Of the expression's type, in bytes.
  uint32_t Size = 0;
  Location Where;

  bool isOutput() const { return isWriteOnly() || isReadWrite(); }
  bool isWriteOnly() const { return Constraint.str().starts_with("="); }
  bool isReadWrite() const { return Constraint.str().starts_with("+"); }
  /// The constraint without its modifiers.
  StringRef letters() const { return Constraint.str().ltrim("=+&%"); }
  /// The output whose register an input such as `"0"(x)` fills.
  std::optional<unsigned> tiedTo() const {
    unsigned Output = 0;
    return letters().getAsInteger(10, Output) ? std::nullopt
                                              : std::optional(Output);
  }

  void fields(auto &Visit) {
    Visit(Constraint, Label, Spelling, Is, Size, Where);
  }
};

/// What the source says of one `asm` statement. Its instruction's arguments
/// are the operands, outputs first; an output's is its address.
struct AsmStatement {
  /// The index of its instruction.
  uint32_t At = 0;
  Name Text;
  /// As written, or because it has no output.
  bool IsVolatile = false;
  bool ClobbersMemory = false;
  /// With no colon, a `%` in the text is only a character.
  bool IsBasic = false;
  /// Its closing parenthesis if that is in the definition of a macro, and else
  /// its keyword, which may be a macro by itself.
  Location Written;
  std::vector<AsmOperand> Operands;

  void fields(auto &Visit) {
    Visit(At, Text, IsVolatile, ClobbersMemory, IsBasic, Written, Operands);
  }
};

} // namespace culint

#endif
