#include "Frontend/Directives.h"

#include "Frontend/Compiler.h"

#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

namespace culint {
namespace {

namespace scan = clang::dependency_directives_scan;
using ScannedFiles = StringMap<DirectiveReader::ScannedFile>;

class Getter : public clang::DependencyDirectivesGetter {
public:
  Getter(ScannedFiles &Scanned, clang::Preprocessor &PP, bool SkipsLibraries)
      : Scanned(Scanned), PP(PP), SkipsLibraries(SkipsLibraries) {}

  std::unique_ptr<DependencyDirectivesGetter>
  cloneFor(clang::FileManager &) override {
    return std::make_unique<Getter>(*this);
  }

  std::optional<ArrayRef<scan::Directive>>
  operator()(clang::FileEntryRef File) override {
    static const scan::Directive End(scan::pp_eof, {});
    if (SkipsLibraries &&
        (File.getName() == PreludePath ||
         clang::SrcMgr::isSystem(
             PP.getHeaderSearchInfo().getFileDirFlavor(File))))
      return End;
    auto [It, IsNew] = Scanned.try_emplace(File.getName());
    DirectiveReader::ScannedFile &Scan = It->second;
    if (IsNew)
      if (auto Buffer = PP.getFileManager().getBufferForFile(File)) {
        StringRef Text = (*Buffer)->getBuffer();
        Scan.Failed = clang::scanSourceForDependencyDirectives(
            Text, Scan.Tokens, Scan.Directives);
        for (const scan::Token &T : Scan.Tokens)
          if (SkipsLibraries && T.is(clang::tok::raw_identifier))
            Scan.Words.emplace_back(Text.substr(T.Offset, T.Length));
      }
    if (Scan.Failed)
      return std::nullopt;
    return Scan.Directives;
  }

private:
  ScannedFiles &Scanned;
  clang::Preprocessor &PP;
  bool SkipsLibraries;
};

class ScanAction : public clang::PreprocessOnlyAction {
public:
  ScanAction(ScannedFiles &Scanned, const std::optional<std::string> &Macros,
             function_ref<void(clang::Preprocessor &)> Watch)
      : Scanned(Scanned), Macros(Macros), Watch(Watch) {}

  bool BeginSourceFileAction(clang::CompilerInstance &Compiler) override {
    clang::Preprocessor &PP = Compiler.getPreprocessor();
    PP.setDependencyDirectivesGetter(
        Directives.emplace(Scanned, PP, Macros.has_value()));
    PP.setPredefines(PP.getPredefines() + Macros.value_or(""));
    Watch(PP);
    return true;
  }

private:
  ScannedFiles &Scanned;
  const std::optional<std::string> &Macros;
  function_ref<void(clang::Preprocessor &)> Watch;
  std::optional<Getter> Directives;
};

} // namespace

void DirectiveReader::run(const Unit &U, const ViewSpec &Spec,
                          const FileSystem &Files,
                          function_ref<void(clang::Preprocessor &)> Watch) {
  clang::IgnoringDiagConsumer Ignore;
  ScanAction Action(Scanned, InPlaceOfLibraries, Watch);
  if (auto Compiler = makeCompiler(U, Spec, Files, Ignore)) {
    if (!Found) {
      Compiler->createFileManager();
      Found = Compiler->getFileManagerPtr();
      Read = llvm::makeIntrusiveRefCnt<clang::SourceManager>(Silent, *Found);
    }
    Compiler->setVirtualFileSystem(Found->getVirtualFileSystemPtr());
    Compiler->setFileManager(Found);
    Compiler->setSourceManager(Read);
    Compiler->getDiagnostics().setSourceManager(Read.get());
    Compiler->getFrontendOpts().DisableFree = false;
    Compiler->ExecuteAction(Action);
  }
}

std::string DirectiveReader::libraryMacrosIn(clang::Preprocessor &PP) {
  const clang::SourceManager &Sources = PP.getSourceManager();
  size_t Known = Named.size();
  for (auto &File : Scanned)
    for (Name Word : std::exchange(File.second.Words, {}))
      Named.insert(PP.getIdentifierInfo(Word.str()));
  for (size_t I = Known; I != Named.size(); ++I) {
    const clang::MacroInfo *Macro = PP.getMacroInfo(Named[I]);
    if (!Macro || Macro->isBuiltinMacro() ||
        !Sources.isInSystemHeader(Macro->getDefinitionLoc()))
      continue;
    StringRef Text(Sources.getCharacterData(Macro->getDefinitionLoc()),
                   Sources.getFileOffset(
                       PP.getLocForEndOfToken(Macro->getDefinitionEndLoc())) -
                       Sources.getFileOffset(Macro->getDefinitionLoc()));
    MacroLines += ("#define " + Text + "\n").str();
    for (const clang::Token &T : Macro->tokens())
      if (T.getIdentifierInfo())
        Named.insert(T.getIdentifierInfo());
  }
  return MacroLines;
}

} // namespace culint
