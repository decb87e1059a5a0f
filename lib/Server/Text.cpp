#include "Server/Text.h"

#include "Support/Text.h"

#include "llvm/Support/ConvertUTF.h"

namespace culint::server {
namespace {

/// Takes a character off \p Rest, and returns its code units. A byte that is
/// not UTF-8 is one, as in a file in Latin-1.
unsigned takeCharacter(StringRef &Rest) {
  unsigned Bytes = std::max(
      llvm::getUTF8SequenceSize(Rest.bytes_begin(), Rest.bytes_end()), 1U);
  Rest = Rest.drop_front(Bytes);
  return Bytes == 4 ? 2 : 1;
}

} // namespace

EditorLines::EditorLines(StringRef Text) : Text(Text), Starts{0} {
  for (size_t At = 0; At != Text.size(); ++At)
    if (Text[At] == '\n' ||
        (Text[At] == '\r' && !Text.substr(At).starts_with("\r\n")))
      Starts.push_back(At + 1);
}

StringRef EditorLines::line(size_t Index) const {
  return Text.substr(Starts[Index]).take_until([](char C) {
    return C == '\r' || C == '\n';
  });
}

size_t EditorLines::indexOf(size_t Offset) const {
  return llvm::upper_bound(Starts, Offset) - Starts.begin() - 1;
}

StringRef EditorLines::lineEnd() const {
  return count() == 1 ? "\n" : Text.slice(line(0).size(), Starts[1]);
}

size_t EditorLines::firstColumnOf(size_t Index) const {
  return Index == 0 ? Text.size() - withoutByteOrderMark(Text).size()
                    : Starts[Index];
}

size_t EditorLines::offsetOf(Position At) const {
  if (At.Line > count())
    return Text.size();
  size_t Index = std::max(At.Line, 1U) - 1;
  return std::min(firstColumnOf(Index) + std::max(At.Column, 1U) - 1,
                  Starts[Index] + line(Index).size());
}

size_t EditorLines::offsetOf(Cursor At) const {
  if (static_cast<size_t>(At.Line) >= count())
    return Text.size();
  StringRef Rest = line(At.Line);
  while (At.Character > 0 && !Rest.empty())
    At.Character -= takeCharacter(Rest);
  return Rest.begin() - Text.begin();
}

Position EditorLines::positionOf(size_t Offset) const {
  size_t Index = indexOf(Offset), First = firstColumnOf(Index);
  return {static_cast<uint32_t>(Index + 1),
          static_cast<uint32_t>(std::max(Offset, First) - First + 1)};
}

Cursor EditorLines::cursorOf(size_t Offset) const {
  Cursor At{static_cast<int64_t>(indexOf(Offset)), 0};
  for (StringRef Rest = line(At.Line).take_front(Offset - Starts[At.Line]);
       !Rest.empty();)
    At.Character += takeCharacter(Rest);
  return At;
}

Shift::Shift(Name File, StringRef Old, StringRef New)
    : File(File), Before(Old), After(New) {
  size_t MaxCommon = std::min(Old.size(), New.size());
  while (Tail != MaxCommon &&
         Old.drop_back(Tail).back() == New.drop_back(Tail).back())
    ++Tail;
  while (Head + Tail != MaxCommon && Old[Head] == New[Head])
    ++Head;
  // Among like lines an insertion could be at many places. One of whole lines
  // is the likeliest.
  if (Head + Tail == MaxCommon) {
    size_t Latest = Head;
    while (Latest != MaxCommon && Old[Latest] == New[Latest])
      ++Latest;
    if (size_t End = Old.slice(Head, Latest).rfind('\n');
        End != StringRef::npos) {
      Head += End + 1;
      Tail -= End + 1;
    }
  }
}

std::optional<size_t> Shift::follow(size_t Offset) const {
  size_t OldEnd = Before.Text.size() - Tail, NewEnd = After.Text.size() - Tail;
  if (Offset >= OldEnd)
    return Offset - OldEnd + NewEnd;
  if (Offset < Head)
    return Offset;
  // Between two changes, a line is known by its text: the nth such line is the
  // nth still, if there are as many.
  StringRef Own = Before.line(Before.indexOf(Offset));
  auto Matches = [&](const EditorLines &In, size_t End) {
    SmallVector<const char *> Found;
    for (size_t I = In.indexOf(Head); I <= In.indexOf(End); ++I)
      if (StringRef Code = In.line(I).trim(); Code == Own.trim())
        Found.push_back(Code.begin());
    return Found;
  };
  SmallVector<const char *> Old = Matches(Before, OldEnd);
  SmallVector<const char *> New = Matches(After, NewEnd);
  const char *Code = Own.trim().begin(), *Place = Before.Text.begin() + Offset;
  if (Old.size() != New.size() || Place < Code || Place > Own.trim().end())
    return std::nullopt;
  return New[llvm::find(Old, Code) - Old.begin()] + (Place - Code) -
         After.Text.begin();
}

bool Shift::deletes(const Location &Where) const {
  if (Where.File != File || Head + Tail != After.Text.size())
    return false;
  StringRef Code = Before
                       .line(Before.indexOf(
                           Before.offsetOf(Position{Where.Line, Where.Column})))
                       .trim();
  return Code.begin() >= Before.Text.begin() + Head &&
         Code.end() <= Before.Text.end() - Tail;
}

void Shift::move(Location &Where) const {
  if (Where.File != File || !Where)
    return;
  Position Old{Where.Line, Where.Column};
  size_t Begin = Before.offsetOf(Old);
  Position New = After.positionOf(follow(Begin).value_or(
      std::min(After.offsetOf(Old), After.Text.size() - Tail)));
  if (std::optional<size_t> Last = follow(Begin + Where.Length - 1);
      Last && Where.Length != 0)
    if (Position End = After.positionOf(*Last + 1);
        End.Line == New.Line && End > New)
      Where.Length = End.Column - New.Column;
  Where.Line = New.Line;
  Where.Column = New.Column;
}

bool Shift::move(Edit &Change) const {
  if (Change.File != File)
    return true;
  StringRef Replaced = Before.Text.slice(Before.offsetOf(Change.Begin),
                                         Before.offsetOf(Change.End));
  std::optional<size_t> Begin = follow(Before.offsetOf(Change.Begin));
  if (!Begin || !After.Text.substr(*Begin).starts_with(Replaced))
    return false;
  Change.Begin = After.positionOf(*Begin);
  Change.End = After.positionOf(*Begin + Replaced.size());
  return true;
}

} // namespace culint::server
