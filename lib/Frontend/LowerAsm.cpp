#include "Frontend/Lowering.h"

#include "clang/AST/ASTContext.h"

namespace culint {

using namespace clang;

static AsmOperand::Type classify(QualType Type) {
  if (Type->isPointerType() || Type->isArrayType())
    return AsmOperand::Type::Pointer;
  if (Type->isIntegralOrEnumerationType())
    return AsmOperand::Type::Integer;
  return Type->isRealFloatingType() ? AsmOperand::Type::Floating
                                    : AsmOperand::Type::Other;
}

static Name spell(const Expr &E, const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  SmallString<32> Text;
  llvm::raw_svector_ostream Stream(Text);
  E.IgnoreParenImpCasts()->printPretty(Stream, nullptr, Policy);
  return Name(Text);
}

void Lowering::asmStatement(const GCCAsmStmt &Asm) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation End = Asm.getRParenLoc();
  AsmStatement Statement{
      .Text = Name(Asm.getAsmString()),
      .IsVolatile = Asm.isVolatile() || Asm.getNumOutputs() == 0,
      .IsBasic = Asm.isSimple(),
      .Written =
          at(End.isMacroID() ? Sources.getSpellingLoc(End) : Asm.getAsmLoc())};
  for (unsigned I = 0; I != Asm.getNumClobbers(); ++I)
    Statement.ClobbersMemory |= Asm.getClobber(I) == "memory";

  auto Describe = [&](const Expr &E, StringRef Constraint, StringRef Label) {
    QualType Type = E.getType();
    Statement.Operands.push_back(
        {.Constraint = Name(Constraint),
         .Label = Name(Label),
         .Spelling = spell(E, Context),
         .Is = classify(Type),
         .Size = static_cast<uint32_t>(
             sizeOf(Type->isArrayType() ? Context.VoidPtrTy : Type)),
         .Where = at(E)});
  };
  std::vector<Argument> Values;
  for (unsigned I = 0; I != Asm.getNumOutputs(); ++I) {
    const Expr &Output = *Asm.getOutputExpr(I);
    Values.push_back({lower(&Output)});
    Describe(Output, Asm.getOutputConstraint(I), Asm.getOutputName(I));
  }
  for (unsigned I = 0; I != Asm.getNumInputs(); ++I) {
    // Clang stops converting operands at a constraint that the host lacks.
    const Expr &Input = *Asm.getInputExpr(I);
    Register Value = lower(&Input);
    if (Input.isGLValue() && !isObject(Input.getType()))
      Value = read(Value, Input);
    Values.push_back({Value});
    Describe(Input, Asm.getInputConstraint(I), Asm.getInputName(I));
  }
  Code.emitAsm(std::move(Statement), Values, at(Asm.getAsmLoc()));
}

} // namespace culint
