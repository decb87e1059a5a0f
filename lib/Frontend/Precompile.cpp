#include "Frontend/Compiler.h"
#include "Frontend/DelayedBodies.h"
#include "Frontend/LibraryCode.h"
#include "Frontend/SourceFiles.h"
#include "Frontend/Watchers.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/SetVector.h"

namespace culint {
namespace {

using namespace clang;

class LookupRecorder : public PPCallbacks {
public:
  explicit LookupRecorder(llvm::SetVector<Name> &Into) : Into(Into) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Written,
                          bool, CharSourceRange, OptionalFileEntryRef,
                          StringRef, StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Into.insert(Name(Written));
  }
  void HasInclude(SourceLocation, StringRef Written, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    Into.insert(Name(Written));
  }

private:
  llvm::SetVector<Name> &Into;
};

/// Also numbers the declarations that a unit's facts start from.
class Writer : public PCHGenerator {
public:
  Writer(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Output,
         const SparingConsumer &Seen, const Places &Where, ProjectCode &Into)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
                     "", std::move(Output), Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false),
        Compiler(Compiler), Seen(Seen), Where(Where), Into(Into) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    packDelayedBodies(Compiler.getSema());
    PCHGenerator::HandleTranslationUnit(Context);
    if (!isComplete())
      return;
    for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      if (!Where.isLibrary(D->getLocation()))
        Into.TopLevel.push_back(getWriter().getDeclID(D).getRawValue());
    for (const FunctionDecl *Kernel : Seen.LibraryKernels)
      if (!Kernel->isFromASTFile() && Kernel->isTemplateInstantiation())
        Into.LibraryKernels.push_back(
            getWriter().getDeclID(Kernel).getRawValue());
  }

private:
  CompilerInstance &Compiler;
  const SparingConsumer &Seen;
  const Places &Where;
  ProjectCode &Into;
};

class PrefixAction : public ASTFrontendAction {
public:
  PrefixAction(const ViewSpec &Spec, ErrorWatcher &Errors, ParsedView &Seen)
      : Spec(Spec), Errors(Errors), Seen(Seen) {}

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<LookupRecorder>(LookedUp));
    const Places &Where = Errors.watch(Compiler);
    auto Sparing =
        std::make_unique<SparingConsumer>(Compiler, Where, Spec, Seen);
    auto Writing =
        std::make_unique<Writer>(Compiler, Output, *Sparing, Where, Code);
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    llvm::append_values(Both, std::move(Sparing), std::move(Writing));
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

  llvm::SetVector<Name> LookedUp;
  ProjectCode Code;
  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();

private:
  const ViewSpec &Spec;
  ErrorWatcher &Errors;
  ParsedView &Seen;
};

} // namespace

std::optional<PrecompiledHeaders>
precompile(const Unit &U, std::optional<GpuArch> Arch, ArrayRef<Name> Includes,
           StringRef Base, const FileSystem &Disk) {
  std::string Text;
  for (Name Operand : Includes)
    if (Operand)
      Text += ("#include " + Operand.str() + "\n").str();
  // Each file in a chain needs a name of its own.
  Unit Prefix = U;
  Prefix.Source =
      formatv("/culint-builtin/{0:x-}.h", stampOf(Text + Base.str()));

  ParsedView Seen;
  ErrorWatcher Errors(Prefix, Seen);
  ViewSpec Spec{.Arch = Arch, .Prefix = {Base.str(), {}}};
  PrefixAction Action(Spec, Errors, Seen);
  auto Compiler = makeCompiler(Prefix, Spec, filesFor(U, Disk), Errors);
  if (!Compiler)
    return std::nullopt;
  Compiler->getPreprocessorOpts().addRemappedFile(
      Prefix.Source, llvm::MemoryBuffer::getMemBufferCopy(Text).release());
  Compiler->getFrontendOpts().DisableFree = true;
  Compiler->getLangOpts().CompilingPCH = true;
  Compiler->getLangOpts().PCHInstantiateTemplates = true;
  Compiler->ExecuteAction(Action);
  // What a unit would be told of must be seen by the unit.
  if (!Action.Output->IsComplete || Seen.ErrorCount != 0 ||
      Errors.SawFailedInstantiation || !Seen.Facts.Syntax.empty())
    return std::nullopt;
  Action.Code.DependsOnSide = Seen.DependsOnSide;
  Action.Code.DependsOnArch = Seen.DependsOnArch;
  Action.Code.Nolints = std::move(Seen.Facts.Nolints);
  return PrecompiledHeaders{std::move(Action.Output->Data),
                            Action.LookedUp.getArrayRef().vec(),
                            std::move(Action.Code)};
}

} // namespace culint
