#include "Frontend/Parse.h"

#include "Frontend/Compiler.h"
#include "Frontend/Declarations.h"

#include "Frontend/Extract.h"
#include "Frontend/LibraryCode.h"
#include "Frontend/Watchers.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/BuryPointer.h"

namespace culint {
namespace {

using namespace clang;

class FactsConsumer : public SparingConsumer {
public:
  FactsConsumer(CompilerInstance &Compiler, const Unit &U, const ViewSpec &Spec,
                Places &Where, ParsedView &Into, ParseListener *Listener)
      : SparingConsumer(Compiler, Where, Spec, Into), Compiler(Compiler), U(U),
        Spec(Spec), Where(Where), Into(Into), Listener(Listener) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    SparingConsumer::HandleTopLevelDecl(Group);
    if (isListenedTo() && Analysis->CurContext->isTranslationUnit())
      Listener->onBoundary(*Analysis, [&] {
        ParsedView Dropped;
        Dropped.DependsOnSide = Into.DependsOnSide;
        extract(Dropped);
      });
    return true;
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    if (isListenedTo() && !D->getLexicalDeclContext()->isTranslationUnit() &&
        D->getLexicalDeclContext()->getRedeclContext()->isFileContext())
      Listener->onBoundary(*Analysis, nullptr);
    return SparingConsumer::shouldSkipFunctionBody(D);
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (Into.Facts.Analysed == Coverage::None)
      return;
    UnitFacts Before = Into.Facts;
    extract(Into);
    // A library may declare what device code calls only under `__CUDA_ARCH__`.
    // Then the device needs a view of its own after all.
    if (!Listener && !Spec.Arch && !Into.DependsOnSide &&
        Into.Facts.Analysed != Coverage::Full &&
        Before.Analysed == Coverage::Full &&
        llvm::any_of(Into.Latent, [](const LatentError &Each) {
          return runsOnlyOnDevice(*Each.In);
        })) {
      Into.Facts = std::move(Before);
      Into.DependsOnSide = true;
      extract(Into);
    }
    if (Spec.SparesWork && Spec.MayHaveSequels && Into.DependsOnArch &&
        U.Archs.size() > 1 && Spec.Arch == U.Archs.back())
      Into.Active = activeLinesByArch(U, Compiler.getVirtualFileSystemPtr(),
                                      Compiler.getPreprocessor());
  }

private:
  bool isListenedTo() const {
    return Listener && Analysis && !Analysis->inTemplateInstantiation();
  }

  void extract(ParsedView &Result) {
    View Sides;
    Sides.IsHost = !Spec.Arch;
    Sides.IsDevice = U.isCuda() && (Spec.Arch || !Into.DependsOnSide);
    std::vector<const Decl *> TopLevel;
    if (const std::optional<ProjectCode> &Preamble = Spec.Prefix.Preamble) {
      for (uint64_t Number : Preamble->TopLevel)
        TopLevel.push_back(precompiled(Number));
      for (auto [Index, Number] : llvm::enumerate(Preamble->LibraryKernels))
        LibraryKernels.insert(LibraryKernels.begin() + Index,
                              cast<FunctionDecl>(precompiled(Number)));
    }
    // What is precompiled of the libraries is left unread.
    llvm::append_range(
        TopLevel, Analysis->Context.getTranslationUnitDecl()->noload_decls());
    extractView(*Analysis, Where, std::move(Sides), TopLevel, LibraryKernels, U,
                Result);
  }

  const Decl *precompiled(uint64_t Number) const {
    ASTReader &Reader = *Compiler.getASTReader();
    serialization::ModuleFile &File =
        Reader.getModuleManager().getPrimaryModule();
    return Reader.GetLocalDecl(File, LocalDeclID::get(Reader, File, Number));
  }

  CompilerInstance &Compiler;
  const Unit &U;
  const ViewSpec &Spec;
  Places &Where;
  ParsedView &Into;
  ParseListener *Listener;
};

class FactsAction : public ASTFrontendAction {
public:
  FactsAction(const Unit &U, const ViewSpec &Spec, ErrorWatcher &Errors,
              ParsedView &Into, ParseListener *Listener)
      : U(U), Spec(Spec), Errors(Errors), Into(Into), Listener(Listener) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    if (Listener)
      Listener->onStart(Compiler.getPreprocessor());
    return std::make_unique<FactsConsumer>(
        Compiler, U, Spec, Errors.watch(Compiler), Into, Listener);
  }

private:
  const Unit &U;
  const ViewSpec &Spec;
  ErrorWatcher &Errors;
  ParsedView &Into;
  ParseListener *Listener;
};

} // namespace

ParsedView parseView(const Unit &U, const ViewSpec &Spec,
                     const FileSystem &Files, ParseListener *Listener) {
  ParsedView Result;
  Result.DependsOnSide = Result.DependsOnArch = !Spec.SparesWork;
  if (const std::optional<ProjectCode> &Preamble = Spec.Prefix.Preamble) {
    Result.DependsOnSide = Preamble->DependsOnSide;
    Result.DependsOnArch = Preamble->DependsOnArch;
    Result.Facts.Nolints = Preamble->Nolints;
  }
  ErrorWatcher Errors(U, Result);
  FactsAction Action(U, Spec, Errors, Result, Listener);
  if (auto Compiler = makeCompiler(U, Spec, Files, Errors)) {
    Compiler->ExecuteAction(Action);
    // In a fork, freeing would copy each page that it touches.
    if (Compiler->getFrontendOpts().DisableFree)
      llvm::BuryPointer(std::move(Compiler));
  }
  if (Result.Facts.Views.empty()) {
    Result.Facts.Analysed = Coverage::None;
    if (Result.Facts.Problem.empty())
      Result.Facts.Problem = "Clang cannot make sense of its flags";
  }
  return Result;
}

} // namespace culint
