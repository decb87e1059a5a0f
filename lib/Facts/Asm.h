#ifndef CULINT_FACTS_ASM_H
#define CULINT_FACTS_ASM_H

#include "Facts/Location.h"

#include <vector>

namespace culint {

struct AsmOperand {
  Name Constraint;

  void fields(auto &Visit) { Visit(Constraint); }
};

/// What the source says of one `asm` statement. Its instruction's arguments
/// are the operands, outputs first; an output's is its address.
struct AsmStatement {
  /// The index of its instruction.
  uint32_t At = 0;
  Name Text;
  bool IsVolatile = false;
  std::vector<AsmOperand> Operands;

  void fields(auto &Visit) { Visit(At, Text, IsVolatile, Operands); }
};

} // namespace culint

#endif
