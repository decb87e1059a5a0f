#include "Report/SourceLines.h"

#include "Support/Files.h"

namespace culint {
namespace {

/// Ends lines where Clang does: at LF, CRLF and a lone CR.
std::vector<std::string> readLines(StringRef Path) {
  std::string Text = llvm::expectedToOptional(readTextFile(Path, "source"))
                         .value_or(std::string());
  std::vector<std::string> Lines;
  for (StringRef Rest = Text; !Rest.empty();) {
    Lines.emplace_back(Rest.take_front(Rest.find_first_of("\r\n")));
    Rest = Rest.drop_front(Lines.back().size());
    Rest.consume_front("\r");
    Rest.consume_front("\n");
  }
  return Lines;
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
