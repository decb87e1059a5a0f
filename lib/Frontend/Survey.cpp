#include "Frontend/Directives.h"
#include "Frontend/LeadingIncludes.h"
#include "Frontend/MacroTests.h"
#include "Frontend/SourceFiles.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

using namespace clang;

using Weights = DenseMap<const FileEntry *, uint32_t>;

/// A library header must stay where it is if the project's macros or headers
/// bear on it, or on one that it includes.
class Surveyor : public MacroTests {
public:
  Surveyor(const Unit &U, Weights &Known, Survey &Into)
      : U(U), Known(Known), Into(Into) {}

private:
  struct Header {
    Survey::Header Public;
    SmallVector<const FileEntry *, 4> Includes;
    bool MustStay = false;
  };

  bool isInLibrary() const { return !Open.empty(); }

  /// As bytes of ordinary code: some headers are nearly all comments.
  uint32_t weightOf(FileID File, const FileEntry *Entry) {
    auto [It, IsNew] = Known.try_emplace(Entry);
    if (IsNew) {
      StringRef Text = PP->getSourceManager().getBufferData(File);
      It->second = Text.size() / 8 + 80 * Text.count(';');
    }
    return It->second;
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID Left,
                        SourceLocation) override {
    const SourceManager &Sources = PP->getSourceManager();
    if (Reason == LexedFileChangeReason::ExitFile) {
      if (std::optional<Name> Operand = Leading.leave(*PP))
        Into.Opening.push_back(
            {*Operand, Name(Sources.getFileEntryRefForID(Left)->getName()),
             static_cast<uint32_t>(Headers.size()), 0, Into.OtherBytes});
      return leave();
    }
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    bool IsLibrary =
        SrcMgr::isSystem(Kind) || (Entry && Entry->getName() == PreludePath);
    Leading.enter(*PP, File, IsLibrary);
    if (!Entry)
      return;
    if (!IsLibrary && !isInLibrary()) {
      Into.OtherBytes += weightOf(File, *Entry);
      return;
    }
    auto [It, IsNew] = Headers.try_emplace(&Entry->getFileEntry());
    if (IsNew)
      It->second.Public = {
          Name(Entry->getName()), weightOf(File, *Entry), {}, {}};
    Open.push_back(It->first);
    stayIf(!IsLibrary || It->second.MustStay);
  }

  void stayIf(bool Must) {
    if (Must)
      for (const FileEntry *File : Open)
        Headers[File].MustStay = true;
  }

  void leave() {
    if (!isInLibrary())
      return;
    Header &Left = Headers[Open.pop_back_val()];
    if (!isInLibrary() && !Left.Public.Spelling)
      Left.Public.Spelling = Spelling;
  }

  /// What names \p File from any other folder.
  std::string operandFor(FileEntryRef File, StringRef Written,
                         bool IsFoundAnywhere) const {
    if (IsFoundAnywhere)
      return ("<" + Written + ">").str();
    return ("\"" + PP->getFileManager().getCanonicalName(File.getDir()) + "/" +
            llvm::sys::path::filename(File.getName()) + "\"")
        .str();
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Written,
                          bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef SearchPath,
                          StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    bool IsOnPath = !SearchPath.empty() && (IsAngled || SrcMgr::isSystem(Kind));
    std::string Operand =
        File && !isInLibrary() ? operandFor(*File, Written, IsOnPath) : "";
    Leading.onInclude(*PP, Hash, File, Operand);
    if (!isInLibrary()) {
      Spelling = IsOnPath ? Name(Operand) : Name();
      return;
    }
    // A header of the project's may stand in for one that a library includes.
    if (!File || llvm::is_contained(U.Flags, ("-I" + SearchPath).str()))
      return stayIf(true);
    Headers[Open.back()].Includes.push_back(&File->getFileEntry());
    auto Seen = Headers.find(&File->getFileEntry());
    stayIf(Seen != Headers.end() && Seen->second.MustStay);
  }

  void onMacro(const Token &Identifier, How) override {
    const IdentifierInfo *Macro = Identifier.getIdentifierInfo();
    Leading.onMacro(Macro->getName());
    if (!isInLibrary()) {
      Into.DependsOnSide |= differsBySide(Macro->getName());
      if (!Macro->hasMacroDefinition())
        MissedByProject.insert(Macro);
    } else if (FromCommandLine.contains(Macro)) {
      Tested.insert(Macro);
    } else {
      stayIf(SetByProject.contains(Macro));
    }
  }

  void onChange(const Token &Identifier) {
    const IdentifierInfo *Macro = Identifier.getIdentifierInfo();
    const SourceManager &Sources = PP->getSourceManager();
    if (isInLibrary()) {
      stayIf(SetByProject.contains(Macro) || MissedByProject.contains(Macro));
      // What follows from the project's macros is as good as the project's.
      if (Headers[Open.back()].MustStay)
        SetByProject.insert(Macro);
      if (FromCommandLine.contains(Macro))
        Tested.insert(Macro);
    } else if (Sources.getFileID(Identifier.getLocation()) !=
               PP->getPredefinesFileID()) {
      FromCommandLine.erase(Macro);
      SetByProject.insert(Macro);
    } else if (Sources.isWrittenInCommandLineFile(Identifier.getLocation())) {
      FromCommandLine.insert(Macro);
    }
  }
  void MacroDefined(const Token &T, const MacroDirective *) override {
    onChange(T);
  }
  void MacroUndefined(const Token &T, Macro, const MacroDirective *) override {
    onChange(T);
  }

  void EndOfMainFile() override {
    DenseMap<const FileEntry *, uint32_t> Numbers;
    // Of the first so many headers.
    std::vector<std::pair<uint32_t, uint64_t>> MovableAndStayingBytes(1);
    for (auto &[File, H] : Headers) {
      uint64_t Staying = MovableAndStayingBytes.back().second;
      if (H.MustStay)
        Staying += H.Public.Size;
      else
        Numbers.try_emplace(File, Numbers.size());
      MovableAndStayingBytes.emplace_back(Numbers.size(), Staying);
    }
    Into.OtherBytes += MovableAndStayingBytes.back().second;
    for (Survey::Leading &Each : Into.Opening)
      std::tie(Each.HeaderCount, Each.LibraryBytes) =
          MovableAndStayingBytes[Each.HeaderCount];
    for (auto &[File, H] : Headers) {
      for (const FileEntry *Included : H.Includes)
        if (auto It = Numbers.find(Included); It != Numbers.end())
          H.Public.Includes.push_back(It->second);
      if (!H.MustStay)
        Into.Headers.push_back(std::move(H.Public));
    }
    for (const IdentifierInfo *Macro : Tested)
      Into.TestedMacros.emplace_back(Macro->getName());
  }

  const Unit &U;
  Weights &Known;
  Survey &Into;
  llvm::MapVector<const FileEntry *, Header> Headers;
  LeadingIncludes Leading;
  /// The library files being read.
  SmallVector<const FileEntry *> Open;
  Name Spelling;
  DenseSet<const IdentifierInfo *> FromCommandLine, SetByProject,
      MissedByProject;
  llvm::SetVector<const IdentifierInfo *> Tested;
};

} // namespace

std::vector<Survey> surveyUnits(ArrayRef<const Unit *> Units,
                                const FileSystem &Disk) {
  DirectiveReader Reader;
  Weights Known;
  std::vector<Survey> Result;
  FileSystem Files = withPrelude(Disk);
  for (const Unit *U : Units)
    Reader.run(
        *U, {}, Files, [&, &Into = Result.emplace_back()](Preprocessor &PP) {
          MacroTests::listen(PP, std::make_unique<Surveyor>(*U, Known, Into));
        });
  return Result;
}

} // namespace culint
