#ifndef CULINT_IR_BODYBUILDER_H
#define CULINT_IR_BODYBUILDER_H

#include "IR/IR.h"

namespace culint {

/// Assembles a Body in source order.
class BodyBuilder {
public:
  enum class Label : uint32_t {};

  explicit BodyBuilder(std::vector<Name> Parameters = {});

  Register emit(const Instruction &I);
  Register emit(Instruction I, ArrayRef<Argument> Arguments);
  void emitAsm(AsmStatement Statement, ArrayRef<Argument> Operands,
               Location Where);

  ScalarType typeOf(Register R) const { return Code.typeOf(R); }

  Label newLabel();
  /// Continues at \p L. It is reachable if something has jumped to it so far,
  /// or if \p MayBeJumpedTo later.
  void place(Label L, bool MayBeJumpedTo = false);
  void jump(Label To);
  void branch(Register Condition, Label IfTrue, Label IfFalse);
  void mayThrow(Label Otherwise, Label Handler);
  /// Ends the path.
  void stop() { IsReachable = false; }
  bool isReachable() const { return IsReachable; }

  /// Also turns each slot that is only loaded and stored whole into a local.
  Body finish() &&;

private:
  void promoteSlots();

  struct LabelInfo {
    BlockId Block = NoBlock;
    bool IsUsed = false;
  };

  Body Code;
  std::vector<LabelInfo> Labels;
  bool IsReachable = true;
};

} // namespace culint

#endif
