#include "Frontend/Parse.h"

#include "Frontend/Compiler.h"
#include "Frontend/Declarations.h"
#include "Frontend/Extract.h"
#include "Frontend/Watchers.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

namespace culint {
namespace {

using namespace clang;

/// Has the bodies of library templates parsed only when one is instantiated.
/// The project's own are parsed at once, instantiated or not.
class LibraryTemplateDelayer : public PPCallbacks {
public:
  explicit LibraryTemplateDelayer(LangOptions &Options) : Options(Options) {}

  void FileChanged(SourceLocation, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    Options.DelayedTemplateParsing = SrcMgr::isSystem(Kind);
  }

private:
  LangOptions &Options;
};

/// Spares Clang the library code that cannot lead back to the project's.
class FactsConsumer : public SemaConsumer {
public:
  FactsConsumer(const Unit &U, const ViewSpec &Spec, Places &Where,
                ErrorWatcher &Errors, ParsedView &Into)
      : U(U), Spec(Spec), Where(Where), Errors(Errors), Into(Into),
        Mentions(Where) {}

  void InitializeSema(Sema &S) override { Errors.Analysis = &S; }
  void ForgetSema() override { Errors.Analysis = nullptr; }

  bool shouldSkipFunctionBody(Decl *D) override {
    return Where.isLibrary(D->getLocation()) && !D->isTemplated() &&
           !Errors.Analysis->inTemplateInstantiation();
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    auto &Pending = Errors.Analysis->PendingInstantiations;
    if (!Pending.empty() && Pending.back().first == F && !isNeeded(*F))
      Pending.pop_back();
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group)
      if (D->hasAttr<CUDAGlobalAttr>() && Where.isLibrary(D->getLocation()))
        if (const auto *Kernel = dyn_cast<FunctionDecl>(D))
          LibraryKernels.push_back(Kernel);
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Into.Facts.Analysed == Coverage::None)
      return;
    View Sides;
    Sides.IsHost = !Spec.Arch;
    Sides.IsDevice = U.isCuda() && (Spec.Arch || !Into.DependsOnSide);
    extractView(Context, Where, std::move(Sides), LibraryKernels, Into);
  }

private:
  bool isNeeded(const FunctionDecl &F) {
    if (Where.isLibrary(F.getLocation()))
      return Mentions.mentionsProject(F);
    // A device view will follow, and has the device's code.
    bool IsHostOnlyView = !Spec.Arch && Into.DependsOnSide;
    return !IsHostOnlyView || spaceOf(F) != Space::Kernel;
  }

  const Unit &U;
  const ViewSpec &Spec;
  Places &Where;
  ErrorWatcher &Errors;
  ParsedView &Into;
  ProjectMentions Mentions;
  std::vector<const FunctionDecl *> LibraryKernels;
};

class FactsAction : public ASTFrontendAction {
public:
  FactsAction(const Unit &U, const ViewSpec &Spec, ErrorWatcher &Errors,
              ParsedView &Into)
      : U(U), Spec(Spec), Errors(Errors), Into(Into) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Errors.Where = &Where.emplace(PP.getSourceManager(), PP.getLangOpts());
    if (U.isCuda())
      watchArchMacros(PP, Into);
    else
      watchCudaSyntax(PP, *Where, Into.Facts);
    if (U.Lang != Language::C)
      PP.addPPCallbacks(
          std::make_unique<LibraryTemplateDelayer>(Compiler.getLangOpts()));
    return std::make_unique<FactsConsumer>(U, Spec, *Where, Errors, Into);
  }

private:
  const Unit &U;
  const ViewSpec &Spec;
  ErrorWatcher &Errors;
  ParsedView &Into;
  std::optional<Places> Where;
};

} // namespace

ParsedView parseView(const Unit &U, const ViewSpec &Spec,
                     const FileSystem &Files) {
  ParsedView Result;
  ErrorWatcher Errors(U, Result);
  FactsAction Action(U, Spec, Errors, Result);
  if (auto Compiler = makeCompiler(U, Spec, Files, Errors)) {
    Compiler->getFrontendOpts().SkipFunctionBodies = true;
    Compiler->ExecuteAction(Action);
  }
  if (Result.Facts.Views.empty()) {
    Result.Facts.Analysed = Coverage::None;
    if (Result.Facts.Problem.empty())
      Result.Facts.Problem = "Clang cannot make sense of its flags";
  }
  return Result;
}

} // namespace culint
