#include "Frontend/Directives.h"

#include "Frontend/Compiler.h"

#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"

namespace culint {
namespace {

using ScannedFiles = StringMap<DirectiveReader::ScannedFile>;

class Getter : public clang::DependencyDirectivesGetter {
public:
  Getter(ScannedFiles &Scanned, clang::FileManager &Files)
      : Scanned(Scanned), Files(Files) {}

  std::unique_ptr<DependencyDirectivesGetter>
  cloneFor(clang::FileManager &Other) override {
    return std::make_unique<Getter>(Scanned, Other);
  }

  std::optional<ArrayRef<clang::dependency_directives_scan::Directive>>
  operator()(clang::FileEntryRef File) override {
    auto [It, IsNew] = Scanned.try_emplace(File.getName());
    DirectiveReader::ScannedFile &Scan = It->second;
    if (IsNew)
      if (auto Buffer = Files.getBufferForFile(File))
        Scan.Failed = clang::scanSourceForDependencyDirectives(
            (*Buffer)->getBuffer(), Scan.Tokens, Scan.Directives);
    if (Scan.Failed)
      return std::nullopt;
    return Scan.Directives;
  }

private:
  ScannedFiles &Scanned;
  clang::FileManager &Files;
};

class ScanAction : public clang::PreprocessOnlyAction {
public:
  ScanAction(ScannedFiles &Scanned,
             function_ref<void(clang::Preprocessor &)> Watch)
      : Scanned(Scanned), Watch(Watch) {}

  bool BeginSourceFileAction(clang::CompilerInstance &Compiler) override {
    clang::Preprocessor &PP = Compiler.getPreprocessor();
    PP.setDependencyDirectivesGetter(
        Directives.emplace(Scanned, Compiler.getFileManager()));
    Watch(PP);
    return true;
  }

private:
  ScannedFiles &Scanned;
  function_ref<void(clang::Preprocessor &)> Watch;
  std::optional<Getter> Directives;
};

} // namespace

void DirectiveReader::run(const Unit &U, const ViewSpec &Spec,
                          const FileSystem &Files,
                          function_ref<void(clang::Preprocessor &)> Watch) {
  clang::IgnoringDiagConsumer Ignore;
  ScanAction Action(Scanned, Watch);
  if (auto Compiler = makeCompiler(U, Spec, Files, Ignore)) {
    Compiler->getFrontendOpts().DisableFree = false;
    Compiler->ExecuteAction(Action);
  }
}

} // namespace culint
