#include "Frontend/LambdaTraits.h"

#include "Frontend/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace culint {

using namespace clang;

/// A lambda is extended if it has device code, and is in a function that the
/// host runs. Empty for any other type.
static StringRef traitOf(QualType Type) {
  const CXXRecordDecl *Closure = Type->getAsCXXRecordDecl();
  if (!Closure || !Closure->isLambda() || !Closure->getLambdaCallOperator())
    return "";
  const FunctionDecl &Operator = *Closure->getLambdaCallOperator();
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(Closure->getParentFunctionOrMethod());
  if (!Outer || !isAnnotated(Operator, "device") ||
      (spaceOf(*Outer) != Space::Host && spaceOf(*Outer) != Space::HostDevice))
    return "";
  return isAnnotated(Operator, "host") ? "host_device" : "device";
}

void fillInLambdaTraits(TagDecl &Defined) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Defined);
  if (!Instance || Instance->getName() != "__culint_lambda" ||
      Instance->isDependentType())
    return;
  StringRef Trait = traitOf(Instance->getTemplateArgs()[0].getAsType());
  for (Decl *Member : Instance->decls())
    if (const auto *Traits = dyn_cast<EnumDecl>(Member))
      for (EnumConstantDecl *Each : Traits->enumerators())
        if (Each->getName() == Trait)
          Each->setInitVal(Defined.getASTContext(), ++Each->getInitVal());
}

} // namespace culint
