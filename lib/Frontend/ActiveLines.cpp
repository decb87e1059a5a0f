#include "Frontend/Compiler.h"
#include "Frontend/Places.h"

#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

namespace scan = clang::dependency_directives_scan;

struct ScannedFile {
  SmallVector<scan::Token, 0> Tokens;
  SmallVector<scan::Directive, 0> Directives;
  bool Failed = true;
};

/// Each file is scanned once for all architectures.
class Directives : public clang::DependencyDirectivesGetter {
public:
  Directives(StringMap<ScannedFile> &Scanned, clang::FileManager &Files)
      : Scanned(Scanned), Files(Files) {}

  std::unique_ptr<DependencyDirectivesGetter>
  cloneFor(clang::FileManager &Other) override {
    return std::make_unique<Directives>(Scanned, Other);
  }

  std::optional<ArrayRef<scan::Directive>>
  operator()(clang::FileEntryRef File) override {
    auto [It, IsNew] = Scanned.try_emplace(File.getName());
    ScannedFile &Scan = It->second;
    if (IsNew)
      if (auto Buffer = Files.getBufferForFile(File))
        Scan.Failed = clang::scanSourceForDependencyDirectives(
            (*Buffer)->getBuffer(), Scan.Tokens, Scan.Directives);
    if (Scan.Failed)
      return std::nullopt;
    return Scan.Directives;
  }

private:
  StringMap<ScannedFile> &Scanned;
  clang::FileManager &Files;
};

/// The lines that are not blank, a comment or a one-line directive. A macro
/// that only names a constant or a feature brings no new code.
llvm::BitVector codeLines(StringRef Text) {
  llvm::BitVector Lines(1);
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.trim();
    bool DefinesCode = Line.starts_with("#define") && Line.contains('(');
    Lines.push_back(DefinesCode || (!Line.empty() && !Line.starts_with("#") &&
                                    !Line.starts_with("//")));
  }
  return Lines;
}

class LineRecorder : public clang::PPCallbacks {
public:
  LineRecorder(clang::Preprocessor &PP, LineSets &Active)
      : Sources(PP.getSourceManager()), Where(Sources, PP.getLangOpts()),
        Active(Active) {}

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile &&
        Kind == clang::SrcMgr::C_User && Where.pathOf(File))
      ByInclusion[File] = codeLines(Sources.getBufferData(File));
  }

  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation) override {
    auto It = ByInclusion.find(Sources.getFileID(Range.getBegin()));
    if (It != ByInclusion.end())
      It->second.reset(Sources.getSpellingLineNumber(Range.getBegin()),
                       Sources.getSpellingLineNumber(Range.getEnd()));
  }

  void EndOfMainFile() override {
    for (const auto &[File, Lines] : ByInclusion)
      Active[Where.pathOf(File)] |= Lines;
  }

private:
  const clang::SourceManager &Sources;
  Places Where;
  LineSets &Active;
  DenseMap<clang::FileID, llvm::BitVector> ByInclusion;
};

class ScanAction : public clang::PreprocessOnlyAction {
public:
  ScanAction(StringMap<ScannedFile> &Scanned, LineSets &Active)
      : Scanned(Scanned), Active(Active) {}

  bool BeginSourceFileAction(clang::CompilerInstance &Compiler) override {
    clang::Preprocessor &PP = Compiler.getPreprocessor();
    PP.setDependencyDirectivesGetter(
        Getter.emplace(Scanned, Compiler.getFileManager()));
    PP.addPPCallbacks(std::make_unique<LineRecorder>(PP, Active));
    return true;
  }

private:
  StringMap<ScannedFile> &Scanned;
  LineSets &Active;
  std::optional<Directives> Getter;
};

} // namespace

std::vector<LineSets> activeLinesByArch(const Unit &U,
                                        const FileSystem &Files) {
  StringMap<ScannedFile> Scanned;
  std::vector<LineSets> Result;
  for (GpuArch Arch : U.Archs) {
    clang::IgnoringDiagConsumer Ignore;
    ScanAction Action(Scanned, Result.emplace_back());
    if (auto Compiler = makeCompiler(U, {Arch}, Files, Ignore))
      Compiler->ExecuteAction(Action);
  }
  return Result;
}

} // namespace culint
