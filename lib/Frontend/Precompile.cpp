#include "Frontend/Compiler.h"
#include "Frontend/LibraryCode.h"
#include "Frontend/SourceFiles.h"
#include "Frontend/Watchers.h"

#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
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

class PrefixAction : public GeneratePCHAction {
public:
  explicit PrefixAction(ErrorWatcher &Errors) : Errors(Errors) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<LookupRecorder>(LookedUp));
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(std::make_unique<SparingConsumer>(
        Compiler, Errors.watch(Compiler), true));
    Both.push_back(GeneratePCHAction::CreateASTConsumer(Compiler, File));
    return Both.back() ? std::make_unique<MultiplexConsumer>(std::move(Both))
                       : nullptr;
  }

  llvm::SetVector<Name> LookedUp;

private:
  ErrorWatcher &Errors;
};

} // namespace

std::optional<std::vector<Name>>
precompile(const Unit &U, std::optional<GpuArch> Arch, ArrayRef<Name> Headers,
           const FileSystem &Disk, StringRef Output) {
  Unit Prefix = U;
  Prefix.Source = "/culint-builtin/prefix.h";
  std::string Text;
  for (Name Header : Headers)
    Text += ("#include <" + Header.str() + ">\n").str();

  ParsedView Seen;
  ErrorWatcher Errors(Prefix, Seen);
  PrefixAction Action(Errors);
  auto Compiler = makeCompiler(Prefix, {Arch}, filesFor(U, Disk), Errors);
  if (!Compiler)
    return std::nullopt;
  Compiler->getPreprocessorOpts().addRemappedFile(
      Prefix.Source, llvm::MemoryBuffer::getMemBufferCopy(Text).release());
  Compiler->getFrontendOpts().OutputFile = Output.str();
  Compiler->ExecuteAction(Action);
  // What a unit would be told of must be seen by the unit.
  if (Seen.ErrorCount != 0 || !Seen.Facts.Syntax.empty())
    return std::nullopt;
  return Action.LookedUp.getArrayRef().vec();
}

} // namespace culint
