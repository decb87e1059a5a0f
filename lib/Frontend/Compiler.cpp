#include "Frontend/Compiler.h"

#include "Frontend/CompilerMacros.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace culint {
namespace {

/// `__shared__` as nvcc has it. With Clang's own attribute a type with a
/// constructor is an error, and as a bare annotation a local variable would be
/// automatic, which changes what a lambda captures.
class SharedAttribute : public clang::ParsedAttrInfo {
public:
  SharedAttribute() {
    static constexpr Spelling Names[] = {
        {clang::AttributeCommonInfo::AS_GNU, "culint_shared"}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(clang::Sema &, clang::Decl *D,
                                   const clang::ParsedAttr &) const override {
    D->addAttr(clang::AnnotateAttr::CreateImplicit(
        D->getASTContext(), (AnnotationPrefix + "shared").str(), nullptr, 0));
    if (auto *Variable = llvm::dyn_cast<clang::VarDecl>(D);
        Variable && Variable->isLocalVarDecl() && Variable->hasLocalStorage())
      Variable->setStorageClass(clang::SC_Static);
    return AttributeApplied;
  }
};

/// Clang has warnings for what the standard forbids, such as returning a value
/// from a void function. Old code gets away with them, but a fix must not.
void reportLapses(clang::DiagnosticsEngine &Engine) {
  std::vector<clang::diag::kind> All;
  clang::DiagnosticIDs::getAllDiagnostics(clang::diag::Flavor::WarningOrError,
                                          All);
  for (clang::diag::kind Id : All)
    if (Engine.getDiagnosticIDs()->isWarningOrExtension(Id) &&
        Engine.getDiagnosticIDs()->isDefaultMappingAsError(Id))
      Engine.setSeverity(Id, clang::diag::Severity::Warning, {});
}

} // namespace

std::unique_ptr<clang::CompilerInstance>
makeCompiler(const Unit &U, const ViewSpec &Spec, const FileSystem &Files,
             clang::DiagnosticConsumer &Diagnostics) {
  static const clang::ParsedAttrInfoRegistry::Add<SharedAttribute> Registered(
      "culint_shared", "");

  std::vector<std::string> Arguments = clangArguments(U, Spec);
  auto Pointers = llvm::map_to_vector(
      Arguments, [](const std::string &Argument) { return Argument.c_str(); });
  // The driver's complaints are about options that only GCC knows, and cost
  // no code.
  clang::IgnoringDiagConsumer Ignore;
  clang::DiagnosticOptions DriverOptions;
  clang::CreateInvocationOptions Options;
  Options.Diags = clang::CompilerInstance::createDiagnostics(
      *Files, DriverOptions, &Ignore, /*ShouldOwnClient=*/false);

  Options.RecoverOnError = true;
  std::shared_ptr<clang::CompilerInvocation> Invocation =
      clang::createInvocation(Pointers, Options);
  if (!Invocation)
    return nullptr;
  // A unit with several views would not fit in memory otherwise.
  Invocation->getFrontendOpts().DisableFree =
      !Spec.Arch || !Spec.MayHaveSequels;
  // culint checks a prefix's inputs itself, by content.
  clang::PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
  Preprocessing.ImplicitPCHInclude = Spec.Prefix.File;
  Preprocessing.DisablePCHOrModuleValidation =
      clang::DisableValidationForModuleKind::PCH;
  Preprocessing.AllowPCHWithCompilerErrors = true;
  // A preamble has these, and may have changed the macros since.
  if (Spec.Prefix.Preamble) {
    Preprocessing.Macros.clear();
    Preprocessing.Includes.clear();
    Preprocessing.MacroIncludes.clear();
  }

  auto Compiler =
      std::make_unique<clang::CompilerInstance>(std::move(Invocation));
  Compiler->createVirtualFileSystem(Files);
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  if (!U.GccVersion.empty())
    showGccToProject(*Compiler);
  if (U.TrialWords)
    reportLapses(Compiler->getDiagnostics());
  Compiler->setVerboseOutputStream(llvm::nulls());
  return Compiler;
}

} // namespace culint
