#include "Frontend/Parse.h"

#include "Frontend/Compiler.h"
#include "Frontend/Declarations.h"
#include "Frontend/Extract.h"
#include "Frontend/LibraryCode.h"
#include "Frontend/Watchers.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"

namespace culint {
namespace {

using namespace clang;

class NolintWatcher : CommentHandler {
public:
  NolintWatcher(Preprocessor &PP, Places &Where, std::vector<Location> &Into)
      : Where(Where), Into(Into) {
    PP.addCommentHandler(this);
  }

private:
  bool HandleComment(Preprocessor &PP, SourceRange Range) override {
    if (Where.isLibrary(Range.getBegin()))
      return false;
    const SourceManager &Sources = PP.getSourceManager();
    const char *Begin = Sources.getCharacterData(Range.getBegin());
    if (StringRef(Begin, Sources.getCharacterData(Range.getEnd()) - Begin)
            .contains("NOLINT"))
      Into.push_back(Where.at(Range.getBegin()));
    return false;
  }

  Places &Where;
  std::vector<Location> &Into;
};

class FactsConsumer : public SparingConsumer {
public:
  FactsConsumer(CompilerInstance &Compiler, const Unit &U, const ViewSpec &Spec,
                Places &Where, ParsedView &Into)
      : SparingConsumer(Compiler, Where, Spec.SparesWork), U(U), Spec(Spec),
        Where(Where), Into(Into),
        Nolints(Compiler.getPreprocessor(), Where, Into.Facts.Nolints) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group)
      if (D->hasAttr<CUDAGlobalAttr>() && Where.isLibrary(D->getLocation()))
        if (const auto *Kernel = dyn_cast<FunctionDecl>(D))
          LibraryKernels.push_back(Kernel);
    return SparingConsumer::HandleTopLevelDecl(Group);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Into.Facts.Analysed == Coverage::None)
      return;
    View Sides;
    Sides.IsHost = !Spec.Arch;
    Sides.IsDevice = U.isCuda() && (Spec.Arch || !Into.DependsOnSide);
    extractView(Context, Where, std::move(Sides), LibraryKernels, U.Own.get(),
                Into);
  }

private:
  bool isNeeded(const FunctionDecl &F) override {
    // A device view will follow, and has the device's code.
    bool IsHostOnlyView = !Spec.Arch && Into.DependsOnSide;
    return SparingConsumer::isNeeded(F) &&
           (!IsHostOnlyView || spaceOf(F) != Space::Kernel);
  }

  const Unit &U;
  const ViewSpec &Spec;
  Places &Where;
  ParsedView &Into;
  NolintWatcher Nolints;
  std::vector<const FunctionDecl *> LibraryKernels;
};

class FactsAction : public ASTFrontendAction {
public:
  FactsAction(const Unit &U, const ViewSpec &Spec, ErrorWatcher &Errors,
              ParsedView &Into)
      : U(U), Spec(Spec), Errors(Errors), Into(Into) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<FactsConsumer>(Compiler, U, Spec,
                                           Errors.watch(Compiler), Into);
  }

private:
  const Unit &U;
  const ViewSpec &Spec;
  ErrorWatcher &Errors;
  ParsedView &Into;
};

} // namespace

ParsedView parseView(const Unit &U, const ViewSpec &Spec,
                     const FileSystem &Files) {
  ParsedView Result;
  Result.DependsOnSide = Result.DependsOnArch = !Spec.SparesWork;
  ErrorWatcher Errors(U, Result);
  FactsAction Action(U, Spec, Errors, Result);
  if (auto Compiler = makeCompiler(U, Spec, Files, Errors))
    Compiler->ExecuteAction(Action);
  if (Result.Facts.Views.empty()) {
    Result.Facts.Analysed = Coverage::None;
    if (Result.Facts.Problem.empty())
      Result.Facts.Problem = "Clang cannot make sense of its flags";
  }
  return Result;
}

} // namespace culint
