#include "Frontend/Directives.h"
#include "Frontend/Places.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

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

/// The lines that seem to make threads wait. Code without one may race.
llvm::BitVector waitingLines(StringRef Text) {
  llvm::BitVector Lines(1);
  for (StringRef Line : llvm::split(Text, '\n'))
    Lines.push_back(Line.contains("__sync") || Line.contains("sync(") ||
                    Line.contains("bar.sync") ||
                    Line.contains("__threadfence"));
  return Lines;
}

/// Of each file, whatever the architecture.
struct FileLines {
  LineSets Code, Waits;
};

class LineRecorder : public clang::PPCallbacks {
public:
  LineRecorder(clang::Preprocessor &PP, FileLines &All, LineSets &Active)
      : Sources(PP.getSourceManager()), Where(Sources, PP.getLangOpts()),
        All(All), Active(Active) {}

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation) override {
    if (Reason != LexedFileChangeReason::EnterFile ||
        Kind != clang::SrcMgr::C_User)
      return;
    Name Path = Where.pathOf(File);
    if (!Path || Path.str() == PreludePath)
      return;
    llvm::BitVector &Lines = All.Code[Path];
    if (Lines.empty()) {
      Lines = codeLines(Sources.getBufferData(File));
      All.Waits[Path] = waitingLines(Sources.getBufferData(File));
    }
    ByInclusion[File] = Lines;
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
  /// Shared by the runs.
  FileLines &All;
  LineSets &Active;
  DenseMap<clang::FileID, llvm::BitVector> ByInclusion;
};

} // namespace

std::vector<ArchLines> activeLinesByArch(const Unit &U, const FileSystem &Files,
                                         clang::Preprocessor &Parsed) {
  DirectiveReader Reader;
  Reader.InPlaceOfLibraries = "";
  FileLines All;
  std::vector<ArchLines> Result;
  while (Result.size() != U.Archs.size()) {
    LineSets Active;
    Reader.run(
        U, {U.Archs[Result.size()]}, Files, [&](clang::Preprocessor &PP) {
          PP.addPPCallbacks(std::make_unique<LineRecorder>(PP, All, Active));
        });
    // A run that has met new names of macros is made again, with them.
    std::string Macros = Reader.libraryMacrosIn(Parsed);
    if (std::exchange(Reader.InPlaceOfLibraries, Macros) == Macros)
      Result.emplace_back().Compiled = std::move(Active);
  }
  LineSets Newest = Result.back().Compiled;
  for (ArchLines &Own : Result)
    for (const auto &[File, Lines] : Own.Compiled) {
      llvm::BitVector &Skipped = Own.SkippedWaits[File] = All.Waits[File];
      (Skipped &= Newest[File]).reset(Lines);
    }
  return Result;
}

} // namespace culint
