#include "Report/SourceLines.h"

#include "Support/Files.h"
#include "Support/Text.h"

namespace culint {
namespace {

std::vector<std::string> readLines(StringRef Path) {
  std::string Text = llvm::expectedToOptional(readTextFile(Path, "source"))
                         .value_or(std::string());
  std::vector<StringRef> Lines = splitLines(Text);
  return {Lines.begin(), Lines.end()};
}

} // namespace

std::optional<MarkedLine> SourceLines::lineAt(const Location &Where) {
  if (!Where || Where.Column == 0)
    return std::nullopt;
  auto [It, IsNew] = Files.try_emplace(Where.File);
  if (IsNew)
    It->second = readLines(Where.File.str());
  if (Where.Line > It->second.size())
    return std::nullopt;
  StringRef Line = It->second[Where.Line - 1];
  size_t Start = Where.Column - 1;
  if (Start > Line.size())
    return std::nullopt;
  return MarkedLine{Line.take_front(Start).str(),
                    Line.substr(Start, Where.Length).str(),
                    Line.substr(Start + Where.Length).str()};
}

} // namespace culint
