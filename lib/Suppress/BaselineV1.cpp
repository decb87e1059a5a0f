#include "Suppress/BaselineV1.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

/// What version 1 has hashed of a line: all before a `//`.
std::string hashedCodeOf(StringRef Line) {
  for (size_t At = 0; (At = Line.find("//", At)) != StringRef::npos; ++At)
    if (Line.take_front(At).count('"') % 2 == 0)
      return withoutSpaces(Line.take_front(At));
  return withoutSpaces(Line);
}

/// As git finds the function that a change is in.
bool isHeading(StringRef Line) {
  return !Line.empty() && (llvm::isAlpha(Line.front()) || Line.front() == '_');
}

std::string firstCode(const auto &Lines, bool OfHeading) {
  for (StringRef Line : Lines)
    if (std::string Code = hashedCodeOf(Line);
        !Code.empty() && (!OfHeading || isHeading(Line)))
      return Code;
  return {};
}

PlaceEntry entryOf(const Finding &F, StringRef Root, Sources &Files) {
  PlaceEntry Entry{F.Of->Id.str(),
                   validUtf8(relativePath(F.Where.File.str(), Root))};
  if (!F.Where || F.Where.Line > Files[F.Where.File].Lines.size())
    return Entry;
  ArrayRef<StringRef> Lines = Files[F.Where.File].Lines;
  Entry.Code =
      validUtf8(Lines[F.Where.Line - 1].trim().take_front(MaxCodeBytes));
  Entry.Heading = shortDigest(
      firstCode(llvm::reverse(Lines.take_front(F.Where.Line)), true));
  Entry.Neighbours = shortDigest(
      firstCode(llvm::reverse(Lines.take_front(F.Where.Line - 1)), false) +
      "\n" + firstCode(Lines.slice(F.Where.Line), false));
  return Entry;
}

bool hasHeading(const PlaceEntry &Entry, StringRef Root, Sources &Files) {
  return llvm::any_of(Files[Name(resolvePath(Root, Entry.Path))].Lines,
                      [&](StringRef Line) {
                        return isHeading(Line) &&
                               shortDigest(hashedCodeOf(Line)) == Entry.Heading;
                      });
}

} // namespace

std::vector<bool> matchPlaces(ArrayRef<Finding> Found,
                              std::vector<PlaceEntry> &Accepted, StringRef Root,
                              Sources &Files) {
  std::vector<bool> IsAccepted(Found.size());
  if (Accepted.empty())
    return IsAccepted;
  // Which of a finding's causes is shown, and so has the entry, may change.
  std::vector<std::pair<size_t, PlaceEntry>> Places;
  for (auto [Index, F] : llvm::enumerate(Found)) {
    Places.emplace_back(Index, entryOf(F, Root, Files));
    for (const Finding &Other : F.Others)
      if (Other.Where != F.Where)
        Places.emplace_back(Index, entryOf(Other, Root, Files));
  }

  struct Likeness {
    bool Path, Heading, Neighbours;
  };
  // The closest matches go first, so that of two equal lines the new one is
  // left. Without its path, an entry is of a file that has moved.
  static constexpr Likeness Rounds[] = {
      {true, true, true},   {true, true, false}, {true, false, true},
      {true, false, false}, {false, true, true}, {false, true, false}};
  for (Likeness Same : Rounds) {
    auto KeyOf = [&](const PlaceEntry &Entry) {
      return llvm::join_items('\n', Entry.RuleId, Same.Path ? Entry.Path : "",
                              withoutSpaces(codeOf(Entry.Code)),
                              Same.Heading ? Entry.Heading : "",
                              Same.Neighbours ? Entry.Neighbours : "");
    };
    StringMap<std::vector<size_t>> Waiting;
    for (const auto &[Index, Entry] : llvm::reverse(Places))
      Waiting[KeyOf(Entry)].push_back(Index);
    llvm::erase_if(Accepted, [&](const PlaceEntry &Entry) {
      std::vector<size_t> &Alike = Waiting[KeyOf(Entry)];
      while (!Alike.empty() && IsAccepted[Alike.back()])
        Alike.pop_back();
      // While its function is there, the entry is not for another's line.
      if (Alike.empty() || (!Same.Path && !isGone(Entry.Path, Root)) ||
          (!Same.Heading && !Same.Neighbours && hasHeading(Entry, Root, Files)))
        return false;
      IsAccepted[Alike.back()] = true;
      return true;
    });
  }
  return IsAccepted;
}

} // namespace culint
