#include "Program/Interpreter.h"

namespace culint {

Value Interpreter::runAsm(const Instruction &I, const Call &C) {
  const Body &Code = Top->code();
  const AsmStatement &Statement =
      *llvm::find_if(Code.Asm, [&](const AsmStatement &Each) {
        return &Code.Instructions[Each.At] == &I;
      });
  SmallVector<Value, 8> Operands;
  for (const Passed &Each : C.Arguments)
    Operands.push_back(Each.V);
  for (FlowObserver *Observer : Observers)
    Observer->onAsm(*this, Statement, Operands);
  return callUnknown(C, /*IsProjectCode=*/false);
}

} // namespace culint
