#include "Frontend/Resume.h"

#include "Frontend/Parse.h"
#include "Frontend/SourceFiles.h"
#include "Frontend/Unsaved.h"

#include "clang/Basic/Stack.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Parse/Parser.h"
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

/// Clang hands Sema the parser of delayed bodies only at the end of the file,
/// and keeps it private. An explicit instantiation may name it all the same.
Sema::LateTemplateParserCB *delayedBodyParser();
template <Sema::LateTemplateParserCB *Callback> struct Expose {
  friend Sema::LateTemplateParserCB *delayedBodyParser() { return Callback; }
};
template struct Expose<&Parser::LateTemplateParserCallback>;

/// Below the top level a delayed body would see names that are not meant for
/// it, so there those stay for the end.
bool workAhead(Sema &Analysis, function_ref<void()> Rehearse) {
  DiagnosticErrorTrap Errors(Analysis.getDiagnostics());
  if (Rehearse) {
    Analysis.SetLateTemplateParser(
        delayedBodyParser(),
        static_cast<Parser *>(Analysis.PP.getCodeCompletionHandler()));
    llvm::append_range(Analysis.PendingInstantiations,
                       std::exchange(Analysis.LateParsedInstantiations, {}));
  }
  Analysis.PerformPendingInstantiations(/*LocalOnly=*/false,
                                        /*AtEndOfTU=*/false);
  if (Rehearse)
    Rehearse();
  Analysis.SetLateTemplateParser(nullptr, nullptr);
  return !Errors.hasErrorOccurred();
}

/// Calls back between two lines, where no token is read ahead.
class LineWatcher : public PPCallbacks {
public:
  LineWatcher(FileID Main, std::function<void()> Call)
      : Main(Main), Call(std::move(Call)) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    // The main file is entered before the prelude is read.
    if (Reason == LexedFileChangeReason::ExitFile || File != Main)
      Call();
  }
  void FileSkipped(const FileEntryRef &, const Token &,
                   SrcMgr::CharacteristicKind) override {
    Call();
  }
  void SourceRangeSkipped(SourceRange, SourceLocation) override { Call(); }

private:
  FileID Main;
  std::function<void()> Call;
};

class StopFinder : public ParseListener {
public:
  StopFinder(const Unit &U, std::string &Buffer,
             function_ref<void(const Stop &)> OnStop)
      : U(U), Buffer(Buffer), OnStop(OnStop) {}

  void onStart(Preprocessor &Reading) override {
    PP = &Reading;
    size_t Earliest = lastLeadingInclude(Buffer, PP->getLangOpts());
    PP->addPPCallbacks(std::make_unique<LineWatcher>(
        PP->getSourceManager().getMainFileID(), [this, Earliest] {
          if (Lexer *Reader = readerOfBuffer();
              !Last && Reader && Reader->getCurrentBufferOffset() >= Earliest)
            stopAt(*Reader, Reader->getCurrentBufferOffset(),
                   [] { return true; });
        }));
  }

  void onBoundary(Sema &Analysis, function_ref<void()> Rehearse) override {
    // The lexer has seen the character that ends its last token.
    if (Lexer *Reader = readerOfBuffer())
      stopAt(*Reader, Reader->getCurrentBufferOffset() + 1,
             [&] { return workAhead(Analysis, Rehearse); });
  }

private:
  Lexer *readerOfBuffer() const {
    auto *Reader = static_cast<Lexer *>(PP->getCurrentFileLexer());
    return Reader && Reader->getBuffer().data() == Buffer.data() ? Reader
                                                                 : nullptr;
  }

  void stopAt(Lexer &Reader, size_t Offset, function_ref<bool()> WorkAhead) {
    // Going back would be a second inclusion of the file.
    if (Last && Offset <= *Last)
      return;
    Last = Offset;
    auto SwitchTo = [&](std::string Text) {
      Text = laidOut(U, std::move(Text), Buffer.size());
      if (Text.size() != Buffer.size() ||
          !StringRef(Text).starts_with(StringRef(Buffer).take_front(Offset)))
        return false;
      llvm::copy(Text, Buffer.begin());
      PP->getSourceManager()
          .getSLocEntry(Reader.getFileID())
          .getFile()
          .getContentCache()
          .SourceLineCache = {};
      return true;
    };
    OnStop({Offset, SwitchTo, WorkAhead});
  }

  const Unit &U;
  std::string &Buffer;
  function_ref<void(const Stop &)> OnStop;
  Preprocessor *PP = nullptr;
  std::optional<size_t> Last;
};

} // namespace

ResumedView parseWithStops(const Unit &U, const ViewSpec &Spec,
                           const FileSystem &Disk, FileLog &Log, StringRef File,
                           std::string Text,
                           function_ref<void(const Stop &)> OnStop) {
  noteBottomOfStack();
  StringMap<std::string> Edited;
  size_t Size = Text.size() + RoomToGrow;
  StopFinder Stops(U, Edited[File] = laidOut(U, std::move(Text), Size), OnStop);
  ParsedView Seen = parseView(
      U, Spec, Log.watch(withUnsaved(filesFor(U, Disk), Edited)), &Stops);
  return {std::move(Seen.Facts), Seen.DependsOnSide, Seen.LooksOld};
}

} // namespace culint
