// Which of the libraries' code culint follows, and how Clang is spared the
// rest.

#ifndef CULINT_FRONTEND_LIBRARYCODE_H
#define CULINT_FRONTEND_LIBRARYCODE_H

#include "Frontend/Parse.h"
#include "Frontend/Places.h"

#include "clang/Sema/SemaConsumer.h"

namespace clang {
class CompilerInstance;
class FunctionDecl;
class QualType;
class TemplateArgument;
} // namespace clang

namespace culint {

class PackedBodies;

/// Library code is followed where Clang must parse it anyway, and where it can
/// run the project's code or hold its function pointers.
class LibraryCode {
public:
  explicit LibraryCode(const Places &Where) : Where(Where) {}

  bool isFollowed(const clang::FunctionDecl &F);

private:
  /// Whether template arguments of \p D, or of what encloses it, do.
  bool mentionsProject(const clang::Decl &D);
  bool mentionsProject(clang::QualType Type);
  bool mentionsProject(ArrayRef<clang::TemplateArgument> Arguments);

  const Places &Where;
  DenseMap<const clang::Decl *, bool> Known;
};

/// The project's `__device__` templates are instantiated only when a view's
/// code reaches them. Tables and switches name many that nothing calls.
bool isInstantiatedOnDemand(const clang::FunctionDecl &F, const Places &Where);

/// Skips the bodies of library functions, parses those of library templates
/// only when one is instantiated, and instantiates only what is followed.
class SparingConsumer : public clang::SemaConsumer {
public:
  SparingConsumer(clang::CompilerInstance &Compiler, const Places &Where,
                  const ViewSpec &Spec, const ParsedView &Seen);
  ~SparingConsumer() override;

  clang::ASTDeserializationListener *GetASTDeserializationListener() override;
  void InitializeSema(clang::Sema &S) override;
  void ForgetSema() override { Analysis = nullptr; }
  bool shouldSkipFunctionBody(clang::Decl *D) override;
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;
  void HandleTagDeclDefinition(clang::TagDecl *D) override;
  void HandleTranslationUnit(clang::ASTContext &Context) override;
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *F) override;

  /// Those that are instantiated here; they may call the project's code.
  std::vector<const clang::FunctionDecl *> LibraryKernels;

protected:
  clang::Sema *Analysis = nullptr;

private:
  bool isNeeded(const clang::FunctionDecl &F);

  const Places &Where;
  const ViewSpec &Spec;
  const ParsedView &Seen;
  LibraryCode Library;
  llvm::IntrusiveRefCntPtr<PackedBodies> Bodies;
};

} // namespace culint

#endif
