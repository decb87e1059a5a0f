#include "Frontend/Directives.h"
#include "Frontend/MacroTests.h"
#include "Frontend/SourceFiles.h"

#include "llvm/ADT/SetVector.h"

namespace culint {
namespace {

using namespace clang;

/// A library header that the project includes is kept with all that it brings,
/// or left out with all of it.
class Surveyor : public MacroTests {
public:
  Surveyor(const Unit &U, Survey &Into) : U(U), Into(Into) {}

private:
  struct Header {
    Survey::Header Public;
    SmallVector<const FileEntry *, 4> Includes;
    bool MustStay = false;
  };

  bool isInLibrary() const { return !Open.empty(); }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::ExitFile)
      return leave();
    OptionalFileEntryRef Entry =
        PP->getSourceManager().getFileEntryRefForID(File);
    if (!Entry)
      return;
    bool IsLibrary = SrcMgr::isSystem(Kind) || Entry->getName() == PreludePath;
    if (!IsLibrary && !isInLibrary()) {
      Into.OtherBytes += Entry->getSize();
      return;
    }
    auto [It, IsNew] = Headers.try_emplace(&Entry->getFileEntry());
    if (IsNew) {
      It->second.Public = {Name(Entry->getName()),
                           static_cast<uint32_t>(Entry->getSize()),
                           {},
                           {}};
      Brought.push_back(It->first);
    }
    MustStay |= !IsLibrary || It->second.MustStay;
    Open.push_back(It->first);
  }

  void leave() {
    if (!isInLibrary())
      return;
    const FileEntry *Left = Open.pop_back_val();
    if (isInLibrary())
      return;
    for (const FileEntry *File : Brought)
      Headers[File].MustStay = MustStay;
    if (!MustStay && !Headers[Left].Public.Spelling)
      Headers[Left].Public.Spelling = Spelling;
    Brought.clear();
    MustStay = false;
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef Written,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef SearchPath, StringRef,
                          const clang::Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!isInLibrary()) {
      Spelling = SearchPath.empty() ? Name() : Name(Written);
      return;
    }
    // A header of the project's may stand in for one that a library includes.
    if (!File || llvm::is_contained(U.Flags, ("-I" + SearchPath).str())) {
      MustStay = true;
      return;
    }
    Headers[Open.back()].Includes.push_back(&File->getFileEntry());
    auto Known = Headers.find(&File->getFileEntry());
    MustStay |= Known != Headers.end() && Known->second.MustStay;
  }

  void onMacro(const Token &Identifier, How) override {
    const IdentifierInfo *Macro = Identifier.getIdentifierInfo();
    if (!isInLibrary()) {
      Into.DependsOnSide |= differsBySide(Macro->getName());
      if (!Macro->hasMacroDefinition())
        MissedByProject.insert(Macro);
    } else if (FromCommandLine.contains(Macro)) {
      Tested.insert(Macro);
    } else {
      MustStay |= SetByProject.contains(Macro);
    }
  }

  void onChange(const Token &Identifier) {
    const IdentifierInfo *Macro = Identifier.getIdentifierInfo();
    const SourceManager &Sources = PP->getSourceManager();
    if (isInLibrary()) {
      MustStay |=
          SetByProject.contains(Macro) || MissedByProject.contains(Macro);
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
    for (auto &[File, H] : Headers)
      if (H.MustStay)
        Into.OtherBytes += H.Public.Size;
      else
        Numbers.try_emplace(File, Numbers.size());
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
  Survey &Into;
  llvm::MapVector<const FileEntry *, Header> Headers;
  /// The library files being read, and those that the outermost has brought.
  SmallVector<const FileEntry *> Open, Brought;
  Name Spelling;
  bool MustStay = false;
  DenseSet<const IdentifierInfo *> FromCommandLine, SetByProject,
      MissedByProject;
  llvm::SetVector<const IdentifierInfo *> Tested;
};

} // namespace

std::vector<Survey> surveyUnits(ArrayRef<const Unit *> Units,
                                const FileSystem &Disk) {
  DirectiveReader Reader;
  std::vector<Survey> Result;
  FileSystem Files = withPrelude(Disk);
  for (const Unit *U : Units)
    Reader.run(*U, {}, Files,
               [U, &Into = Result.emplace_back()](Preprocessor &PP) {
                 MacroTests::listen(PP, std::make_unique<Surveyor>(*U, Into));
               });
  return Result;
}

} // namespace culint
