#include "Report/SourceLines.h"

#include "Support/Files.h"
#include "Support/Text.h"

namespace culint {
namespace {

/// A generated line may be megabytes long. This many bytes of it are shown on
/// each side of the caret.
constexpr size_t MaxContext = 160;

/// The nearest offset up to \p At that does not split a character.
size_t characterStart(StringRef Text, size_t At) {
  while (At > 0 && (Text[At] & 0xC0) == 0x80)
    --At;
  return At;
}

std::vector<std::string> readLines(StringRef Path) {
  std::string Text = llvm::expectedToOptional(readTextFile(Path, "source"))
                         .value_or(std::string());
  std::vector<StringRef> Lines = splitLines(Text);
  return {Lines.begin(), Lines.end()};
}

} // namespace

void MarkedLine::shorten() {
  if (size_t Size = Before.size(); Size > MaxContext)
    Before.replace(0, characterStart(Before, Size - MaxContext), "...");
  if (Marked.size() > MaxContext) {
    size_t End = characterStart(Marked, MaxContext);
    After.insert(0, Marked, End);
    Marked.resize(End);
  }
  if (After.size() > MaxContext) {
    After.resize(characterStart(After, MaxContext));
    After += "...";
  }
}

ArrayRef<std::string> SourceLines::linesOf(Name File) {
  auto [It, IsNew] = Files.try_emplace(File);
  if (IsNew)
    It->second = readLines(File.str());
  return It->second;
}

std::optional<MarkedLine> SourceLines::lineAt(const Location &Where) {
  if (!Where || Where.Column == 0)
    return std::nullopt;
  ArrayRef<std::string> Lines = linesOf(Where.File);
  if (Where.Line > Lines.size())
    return std::nullopt;
  StringRef Line = Lines[Where.Line - 1];
  size_t Start = Where.Column - 1;
  if (Start > Line.size())
    return std::nullopt;
  return MarkedLine{Line.take_front(Start).str(),
                    Line.substr(Start, Where.Length).str(),
                    Line.substr(Start + Where.Length).str()};
}

} // namespace culint
