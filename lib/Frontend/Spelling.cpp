#include "Frontend/Spelling.h"

#include "Frontend/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {

using namespace clang;

static PrintingPolicy policyFor(const Decl &D) {
  PrintingPolicy Policy = D.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Policy.AnonymousTagLocations = false;
  Policy.SuppressTagKeyword = true;
  return Policy;
}

static GlobalDecl linkedForm(const NamedDecl &D) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D))
    return {Constructor, Ctor_Complete};
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&D))
    return {Destructor, Dtor_Complete};
  // nvcc gives a kernel's host stub the kernel's own name.
  if (const auto *F = dyn_cast<FunctionDecl>(&D))
    return F->hasAttr<CUDAGlobalAttr>()
               ? GlobalDecl(F, KernelReferenceKind::Kernel)
               : GlobalDecl(F);
  return cast<VarDecl>(&D);
}

Name mangledName(const NamedDecl &D, MangleContext &Mangler) {
  SmallString<256> Text;
  llvm::raw_svector_ostream OS(Text);
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!D.isInvalidDecl() && Mangler.shouldMangleDeclName(&D))
    Mangler.mangleName(linkedForm(D), OS);
  else if (D.isInvalidDecl() || (Variable && Variable->isStaticLocal()))
    OS << D << '.' << D.getLocation().getRawEncoding();
  else
    OS << D;
  // That byte marks a name that an asm label gives.
  return Name(Text.str().ltrim('\1'));
}

Name userName(const NamedDecl &D) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&D);
      Method && Method->getParent()->isLambda())
    return Name("lambda");
  SmallString<128> Text;
  llvm::raw_svector_ostream OS(Text);
  D.getNameForDiagnostic(OS, policyFor(D), /*Qualified=*/true);
  return Name(Text);
}

std::string libraryName(const NamedDecl &D) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D);
  std::string Result = Constructor ? Constructor->getParent()->getName().str()
                       : isa<CXXDestructorDecl>(D) ? "~"
                       : isa<CXXConversionDecl>(D) ? "operator"
                                                   : D.getNameAsString();
  // The standard allocator's way to call operator new and operator delete.
  if (StringRef Rest = Result; Rest.consume_front("__builtin_operator_"))
    return ("operator " + Rest).str();
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && Named->getIdentifier() && !Scope->isInlineNamespace() &&
        !Named->getName().starts_with("__v"))
      Result.insert(0, (Named->getName() + "::").str());
  return Result;
}

Name templateKey(const FunctionDecl &F) {
  SmallString<256> Text;
  index::generateUSRForDecl(patternOf(F).getFirstDecl(), Text);
  return Name(Text);
}

Name explicitInstantiation(const FunctionDecl &F) {
  if (!F.isExternallyVisible())
    return {};
  PrintingPolicy Policy = policyFor(F);
  auto Qualified = [&](QualType Type) {
    return TypeName::getFullyQualifiedType(Type, F.getASTContext());
  };
  std::vector<std::string> Parameters;
  for (const ParmVarDecl *Parameter : F.parameters())
    Parameters.push_back(Qualified(Parameter->getType().getUnqualifiedType())
                             .getAsString(Policy));
  if (F.isVariadic())
    Parameters.emplace_back("...");

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  // A constructor's and a conversion's arguments can only be deduced.
  bool HasReturnType =
      !isa<CXXConstructorDecl, CXXDestructorDecl, CXXConversionDecl>(F);
  if (HasReturnType)
    OS << userName(F);
  else
    F.printQualifiedName(OS, Policy);
  OS << '(' << llvm::join(Parameters, ", ") << ')';
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F)) {
    OS << (Method->isConst() ? " const" : "");
    if (Method->getRefQualifier() != RQ_None)
      OS << (Method->getRefQualifier() == RQ_LValue ? " &" : " &&");
  }
  if (HasReturnType)
    Qualified(F.getReturnType()).getAsStringInternal(Text, Policy);
  StringRef Qualifier = spaceOf(F) == Space::Kernel ? "__global__ " : "";
  return Name(("template " + Qualifier + Text + ";").str());
}

} // namespace culint
