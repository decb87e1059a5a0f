#include "Suppress/Identity.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <deque>

namespace culint {
namespace {

using Site = Identity::Site;

std::string codeAt(Location Where, Sources &Files) {
  if (!Where || Where.Line > Files[Where.File].Lines.size())
    return "";
  return validUtf8(
      codeOf(Files[Where.File].Lines[Where.Line - 1]).substr(0, MaxCodeBytes));
}

std::string firstCode(const auto &Lines) {
  for (StringRef Line : Lines)
    if (std::string Code = codeOf(Line); !Code.empty())
      return withoutSpaces(Code);
  return {};
}

Site siteOf(Location Where, StringRef Root, Sources &Files) {
  return {validUtf8(relativePath(Where.File.str(), Root)),
          Where ? validUtf8(Files.outlineOf(Where.File).functionAt(Where.Line))
                : ""};
}

std::string kindOf(const Identity &Id) {
  return llvm::join_items('\n', Id.RuleId, Id.Pattern, withoutSpaces(Id.Code));
}

class Matcher {
public:
  Matcher(ArrayRef<Identity> Found, std::vector<Identity> &Known,
          StringRef Root, Sources &Files)
      : IsKnown(Found.size()), Found(Found), Known(Known), Root(Root),
        Files(Files) {}

  /// Matches those that have the same key, in order, where \p Fits agrees.
  void
  match(function_ref<std::string(const Identity &)> KeyOf,
        function_ref<bool(const Identity &Old, const Identity &New)> Fits) {
    StringMap<std::deque<size_t>> Waiting;
    for (auto [Index, Each] : llvm::enumerate(Found))
      if (!IsKnown[Index])
        Waiting[KeyOf(Each)].push_back(Index);
    llvm::erase_if(Known, [&](const Identity &Old) {
      std::deque<size_t> &Alike = Waiting[KeyOf(Old)];
      auto It = llvm::find_if(Alike, [&](size_t Index) {
        return !Fits || Fits(Old, Found[Index]);
      });
      if (It == Alike.end())
        return false;
      IsKnown[*It] = true;
      Alike.erase(It);
      return true;
    });
  }

  /// A file or a function may have become another only if it is gone. A
  /// function with a new name must be told by the lines in it.
  bool mayHaveBecome(bool MayRename, const Identity &Old, const Identity &New) {
    bool HasSameLines = Old.Neighbours == New.Neighbours &&
                        withoutSpaces(Old.Origin) == withoutSpaces(New.Origin);
    auto Fits = [&](const Site &From, const Site &To) {
      if (From.Path != To.Path && !isGone(From.Path, Root))
        return false;
      if (From.Function == To.Function)
        return true;
      if (!MayRename || From.Path != To.Path)
        return false;
      bool KeepsName = StringRef(From.Function).rsplit('/').first ==
                       StringRef(To.Function).rsplit('/').first;
      return (KeepsName || HasSameLines) && !From.Function.empty() &&
             !Files.outlineOf(Name(resolvePath(Root, To.Path)))
                  .has(From.Function);
    };
    return Fits(Old.At, New.At) && std::ranges::equal(Old.Via, New.Via, Fits);
  }

  std::vector<bool> IsKnown;

private:
  ArrayRef<Identity> Found;
  std::vector<Identity> &Known;
  StringRef Root;
  Sources &Files;
};

} // namespace

std::string codeOf(StringRef Line) {
  std::string Code;
  for (bool InString = false; !Line.empty();) {
    if (!InString && Line.starts_with("//"))
      break;
    if (!InString && Line.consume_front("/*")) {
      Line = Line.split("*/").second;
      continue;
    }
    InString ^= Line.front() == '"';
    Code += Line.front();
    Line = Line.drop_front();
  }
  return StringRef(Code).trim().str();
}

std::string withoutSpaces(StringRef Code) {
  std::string Result = Code.str();
  llvm::erase_if(Result, llvm::isSpace);
  return Result;
}

std::string shortDigest(StringRef Text, size_t Digits) {
  return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(Text)),
                     /*LowerCase=*/true)
      .substr(0, Digits);
}

bool isGone(StringRef Path, StringRef Root) {
  return !llvm::sys::path::is_relative(Path) ||
         !llvm::sys::fs::exists(Root + "/" + Path);
}

Identity Identity::of(const Finding &F, StringRef Root, Sources &Files) {
  Identity Id{F.Of->Id.str(), F.Pattern, siteOf(F.Where, Root, Files),
              codeAt(F.Where, Files)};
  if (F.Where && F.Where.Line <= Files[F.Where.File].Lines.size()) {
    ArrayRef<StringRef> Lines = Files[F.Where.File].Lines;
    Id.Neighbours = shortDigest(
        firstCode(llvm::reverse(Lines.take_front(F.Where.Line - 1))) + "\n" +
        firstCode(Lines.slice(F.Where.Line)));
  }
  for (Location Step : F.Route) {
    if (!Step)
      continue;
    if (Id.Origin.empty())
      Id.Origin = codeAt(Step, Files);
    if (Site In = siteOf(Step, Root, Files);
        In != Id.At && !llvm::is_contained(Id.Via, In))
      Id.Via.push_back(std::move(In));
  }
  return Id;
}

std::vector<bool> matchIdentities(ArrayRef<Identity> Found,
                                  std::vector<Identity> &Known, StringRef Root,
                                  Sources &Files) {
  Matcher Each(Found, Known, Root, Files);
  // The closest matches go first, so that of two equal lines the new one is
  // left.
  for (bool ByOrigin : {true, false})
    for (bool ByNeighbours : {true, false})
      Each.match(
          [&](const Identity &Id) {
            std::string Key =
                llvm::join_items('\n', kindOf(Id), Id.At.Path, Id.At.Function,
                                 ByOrigin ? withoutSpaces(Id.Origin) : "",
                                 ByNeighbours ? Id.Neighbours : "");
            for (const Site &In : Id.Via)
              Key += llvm::join_items('\n', "", In.Path, In.Function);
            return Key;
          },
          nullptr);
  for (bool MayRename : {false, true})
    Each.match(kindOf,
               std::bind_front(&Matcher::mayHaveBecome, &Each, MayRename));
  return std::move(Each.IsKnown);
}

void setFingerprints(llvm::MutableArrayRef<Finding> Findings, StringRef Root,
                     Sources &Files) {
  constexpr size_t Digits = 32;
  StringMap<unsigned> Seen;
  auto Set = [&](Finding &F, StringRef Distinction) {
    std::string Key = llvm::join_items(
        '\n', F.Of->Id, validUtf8(relativePath(F.Where.File.str(), Root)),
        withoutSpaces(codeAt(F.Where, Files)));
    Key += Distinction;
    F.Fingerprint =
        shortDigest(Key + "\n" + std::to_string(Seen[Key]++), Digits);
  };
  for (Finding &F : Findings) {
    Set(F, "");
    for (Finding &Other : F.Others)
      Set(Other,
          "\nfrom " + withoutSpaces(Identity::of(Other, Root, Files).Origin));
  }
}

} // namespace culint
