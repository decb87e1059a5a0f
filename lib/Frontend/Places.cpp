#include "Frontend/Places.h"

#include "Support/Files.h"

namespace culint {
namespace {

uint16_t clamped(unsigned Value) {
  return std::min<unsigned>(Value, UINT16_MAX);
}

} // namespace

Name Places::pathOf(clang::FileID File) {
  auto [It, IsNew] = Paths.try_emplace(File);
  if (IsNew)
    if (clang::OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
      It->second = Name(resolvePath("/", Entry->getName()));
  return It->second;
}

Location Places::at(clang::SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  Name Path = pathOf(File);
  if (!Path)
    return {};
  unsigned Line = Sources.getLineNumber(File, Offset);
  unsigned Column = Sources.getColumnNumber(File, Offset);
  if (StringRef Mark = "\xEF\xBB\xBF";
      Line == 1 && Offset > 0 && Sources.getBufferData(File).starts_with(Mark))
    Column -= Mark.size();
  return {Path, Line, clamped(Column), 0};
}

Location Places::over(clang::SourceRange Range) {
  if (Range.getBegin().isInvalid())
    return {};
  auto [It, IsNew] = Ranges.try_emplace(Range);
  if (IsNew)
    It->second = measure(Range);
  return It->second;
}

Location Places::measure(clang::SourceRange Range) {
  Location Result = at(Range.getBegin());
  if (!Result)
    return Result;
  clang::SourceLocation Begin = Sources.getFileLoc(Range.getBegin());
  clang::SourceLocation Last = Sources.getFileLoc(Range.getEnd());
  Location End = at(Last);
  if (End.File != Result.File || End.Line != Result.Line ||
      End.Column < Result.Column) {
    Last = Begin;
    End = Result;
  }
  Result.Length =
      clamped(End.Column - Result.Column +
              clang::Lexer::MeasureTokenLength(Last, Sources, Options));
  return Result;
}

clang::SourceLocation Places::inProject(clang::SourceLocation Loc) const {
  while (Loc.isValid() && isLibrary(Loc))
    Loc = Sources.getIncludeLoc(Sources.getFileID(Sources.getFileLoc(Loc)));
  return Loc;
}

std::vector<Location> Places::includeChain(clang::SourceLocation Loc) {
  std::vector<Location> Chain;
  Loc = Sources.getFileLoc(Loc);
  while ((Loc = Sources.getIncludeLoc(Sources.getFileID(Loc))).isValid())
    if (Location Directive = at(Loc))
      Chain.push_back(Directive);
  return Chain;
}

} // namespace culint
