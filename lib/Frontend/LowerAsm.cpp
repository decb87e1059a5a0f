#include "Frontend/Lowering.h"

namespace culint {

using namespace clang;

void Lowering::asmStatement(const GCCAsmStmt &Asm) {
  AsmStatement Statement{.Text = Name(Asm.getAsmString()),
                         .IsVolatile = Asm.isVolatile()};
  std::vector<Argument> Values;
  for (unsigned I = 0; I != Asm.getNumOutputs(); ++I) {
    Values.push_back({lower(Asm.getOutputExpr(I))});
    Statement.Operands.push_back({Name(Asm.getOutputConstraint(I))});
  }
  for (unsigned I = 0; I != Asm.getNumInputs(); ++I) {
    // Clang stops converting operands at a constraint that the host lacks.
    const Expr &Input = *Asm.getInputExpr(I);
    Register Value = lower(&Input);
    if (Input.isGLValue() && !isObject(Input.getType()))
      Value = read(Value, Input);
    Values.push_back({Value});
    Statement.Operands.push_back({Name(Asm.getInputConstraint(I))});
  }
  Code.emitAsm(std::move(Statement), Values, at(Asm.getAsmLoc()));
}

} // namespace culint
