#include "Frontend/Resume.h"

#include "Frontend/Parse.h"
#include "Frontend/SourceFiles.h"
#include "Frontend/Unsaved.h"

#include "clang/Basic/Stack.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

using namespace clang;

/// Clang gives a file its range of locations once, so the text has blanks
/// behind it to grow into.
constexpr size_t RoomToGrow = 1 << 15;

std::string laidOut(const Unit &U, std::string Text, size_t Size) {
  if (U.isCuda())
    respellForClang({Text.data(), Text.size()});
  Text += "\n\n";
  Text.resize(std::max(Size, Text.size()), ' ');
  return Text;
}

/// The offset of the last #include before the first line of code, or zero.
size_t lastLeadingInclude(StringRef Text, const LangOptions &Options) {
  StringRef Leading =
      Text.take_front(Lexer::ComputePreamble(Text, Options).Size);
  size_t Offset = 0;
  for (StringRef Line : llvm::split(Leading, '\n'))
    if (Line = Line.ltrim();
        Line.consume_front("#") && Line.ltrim().starts_with("include"))
      Offset = Line.begin() - Text.begin();
  return Offset;
}

/// Each of its events comes between two lines, where no token is read ahead.
class Pauser : public PPCallbacks {
public:
  Pauser(const Unit &U, Preprocessor &PP, std::string &Buffer,
         function_ref<void(TextSwitch)> OnPause)
      : U(U), PP(PP), Buffer(Buffer), OnPause(OnPause),
        Earliest(lastLeadingInclude(Buffer, PP.getLangOpts())) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    // The main file is entered before the prelude is read.
    if (Reason == LexedFileChangeReason::ExitFile ||
        File != PP.getSourceManager().getMainFileID())
      pauseIfDue();
  }
  void FileSkipped(const FileEntryRef &, const Token &,
                   SrcMgr::CharacteristicKind) override {
    pauseIfDue();
  }
  void SourceRangeSkipped(SourceRange, SourceLocation) override {
    pauseIfDue();
  }

private:
  void pauseIfDue() {
    auto *Reader = static_cast<Lexer *>(PP.getCurrentFileLexer());
    if (!OnPause || !Reader || Reader->getBuffer().data() != Buffer.data() ||
        Reader->getCurrentBufferOffset() < Earliest)
      return;
    StringRef Read(Buffer.data(), Reader->getCurrentBufferOffset());
    std::exchange(OnPause, nullptr)([&](std::string Text) {
      Text = laidOut(U, std::move(Text), Buffer.size());
      if (Text.size() != Buffer.size() || !StringRef(Text).starts_with(Read))
        return false;
      llvm::copy(Text, Buffer.begin());
      PP.getSourceManager()
          .getSLocEntry(Reader->getFileID())
          .getFile()
          .getContentCache()
          .SourceLineCache = {};
      return true;
    });
  }

  const Unit &U;
  Preprocessor &PP;
  std::string &Buffer;
  function_ref<void(TextSwitch)> OnPause;
  size_t Earliest;
};

} // namespace

ResumedView parseWithPause(const Unit &U, const ViewSpec &Spec,
                           const FileSystem &Disk, FileLog &Log, StringRef File,
                           std::string Text,
                           function_ref<void(TextSwitch)> OnPause) {
  noteBottomOfStack();
  StringMap<std::string> Edited;
  size_t Size = Text.size() + RoomToGrow;
  std::string &Buffer = Edited[File] = laidOut(U, std::move(Text), Size);
  ParsedView Seen = parseView(
      U, Spec, Log.watch(withUnsaved(filesFor(U, Disk), Edited)),
      [&](Preprocessor &PP) {
        PP.addPPCallbacks(std::make_unique<Pauser>(U, PP, Buffer, OnPause));
      });
  return {std::move(Seen.Facts), Seen.DependsOnSide, Seen.LooksOld};
}

} // namespace culint
