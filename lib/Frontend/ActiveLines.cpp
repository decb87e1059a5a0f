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

class LineRecorder : public clang::PPCallbacks {
public:
  LineRecorder(clang::Preprocessor &PP, LineSets &Code, LineSets &Active)
      : Sources(PP.getSourceManager()), Where(Sources, PP.getLangOpts()),
        Code(Code), Active(Active) {}

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation) override {
    if (Reason != LexedFileChangeReason::EnterFile ||
        Kind != clang::SrcMgr::C_User)
      return;
    Name Path = Where.pathOf(File);
    if (!Path || Path.str() == PreludePath)
      return;
    llvm::BitVector &Lines = Code[Path];
    if (Lines.empty())
      Lines = codeLines(Sources.getBufferData(File));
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
  LineSets &Code;
  LineSets &Active;
  DenseMap<clang::FileID, llvm::BitVector> ByInclusion;
};

} // namespace

std::vector<LineSets> activeLinesByArch(const Unit &U, const FileSystem &Files,
                                        clang::Preprocessor &Parsed) {
  DirectiveReader Reader;
  Reader.InPlaceOfLibraries = "";
  LineSets Code;
  std::vector<LineSets> Result;
  while (Result.size() != U.Archs.size()) {
    LineSets Active;
    Reader.run(
        U, {U.Archs[Result.size()]}, Files, [&](clang::Preprocessor &PP) {
          PP.addPPCallbacks(std::make_unique<LineRecorder>(PP, Code, Active));
        });
    // A run that has met new names of macros is made again, with them.
    std::string Macros = Reader.libraryMacrosIn(Parsed);
    if (std::exchange(Reader.InPlaceOfLibraries, Macros) == Macros)
      Result.push_back(std::move(Active));
  }
  return Result;
}

} // namespace culint
