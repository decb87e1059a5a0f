#include "Frontend/Bindings.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace culint {

using namespace clang;

static Binding bindingOf(const ValueDecl &D, SourceLocation Use,
                         SymbolCollector &Symbols) {
  Binding Found{Symbols.Where.at(Use), Name(D.getName())};
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!D.isTemplated() &&
      (isa<FunctionDecl>(D) || (Variable && Variable->hasGlobalStorage())))
    Found.Target = Symbols.keyOf(D);
  // A project may declare a function of the C library once more.
  SourceLocation Declared = D.getCanonicalDecl()->getLocation();
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  Found.IsLibrary =
      !D.isCXXClassMember() &&
      (Symbols.Where.isLibrary(Declared) ||
       (Function && Function->getBuiltinID() && !Function->isDefined()));
  if (D.getDeclContext()->getRedeclContext()->isFileContext())
    Found.DeclaredIn = Symbols.Where.at(Declared).File;
  return Found;
}

std::vector<Binding> findBindings(ArrayRef<std::string> Words,
                                  ArrayRef<const VarDecl *> Variables,
                                  SymbolCollector &Symbols) {
  std::vector<const Stmt *> Pending;
  for (const VarDecl *Variable : Variables)
    Pending.push_back(Variable->getInit());
  for (const FunctionDecl *F : Symbols.Lowered) {
    if (Symbols.Where.isLibrary(F->getLocation()))
      continue;
    Pending.push_back(F->getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        Pending.push_back(Member->getInit());
  }

  std::vector<Binding> Found;
  auto Add = [&](const ValueDecl &D, SourceLocation Use) {
    if (D.getIdentifier() && llvm::is_contained(Words, D.getName()))
      Found.push_back(bindingOf(D, Use, Symbols));
  };
  while (!Pending.empty()) {
    const Stmt *S = Pending.back();
    Pending.pop_back();
    if (!S)
      continue;
    llvm::append_range(Pending, S->children());
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
      Add(*Reference->getDecl(), Reference->getLocation());
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      Add(*Member->getMemberDecl(), Member->getMemberLoc());
    else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      Pending.push_back(Default->getExpr());
    else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S);
             Size && Size->getKind() == UETT_SizeOf &&
             !Size->isValueDependent() && llvm::is_contained(Words, "sizeof"))
      Found.push_back({Symbols.Where.at(Size->getOperatorLoc()), Name("sizeof"),
                       Name(std::to_string(sizeOf(
                           Size->getTypeOfArgument().getNonReferenceType(),
                           Symbols.Context)))});
  }
  return Found;
}

} // namespace culint
