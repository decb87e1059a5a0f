#include "Driver/Baseline.h"

#include "Support/Error.h"
#include "Support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace culint {

namespace json = llvm::json;

static constexpr int64_t FormatVersion = 1;
/// A generated line may be megabytes long.
static constexpr size_t LongestCode = 240;

static std::string digestOf(StringRef Text, size_t Digits) {
  return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(Text)),
                     /*LowerCase=*/true)
      .substr(0, Digits);
}

static StringRef codeOf(StringRef Line) {
  for (size_t At = 0; (At = Line.find("//", At)) != StringRef::npos; ++At)
    if (Line.take_front(At).count('"') % 2 == 0)
      return Line.take_front(At).trim();
  return Line.trim();
}

static std::string withoutSpaces(StringRef Code) {
  std::string Result = Code.str();
  llvm::erase_if(Result, llvm::isSpace);
  return Result;
}

/// The first of \p Lines that has code and \p Fits.
static std::string firstCode(const auto &Lines,
                             function_ref<bool(StringRef)> Fits) {
  for (StringRef Line : Lines)
    if (!codeOf(Line).empty() && Fits(Line))
      return withoutSpaces(codeOf(Line));
  return {};
}

BaselineEntry BaselineEntry::of(const Finding &F, StringRef Root,
                                Sources &Files) {
  BaselineEntry Entry{F.Of->Id.str(),
                      validUtf8(relativePath(F.Where.File.str(), Root))};
  if (!F.Where || F.Where.Line > Files[F.Where.File].Lines.size())
    return Entry;
  ArrayRef<StringRef> Lines = Files[F.Where.File].Lines;
  Entry.Code =
      validUtf8(codeOf(Lines[F.Where.Line - 1]).take_front(LongestCode));
  auto Before = llvm::reverse(Lines.take_front(F.Where.Line - 1));
  auto Any = [](StringRef) { return true; };
  // As git finds the function that a change is in.
  auto IsHeading = [](StringRef Line) {
    return llvm::isAlpha(Line.front()) || Line.front() == '_';
  };
  Entry.Heading = digestOf(
      firstCode(llvm::reverse(Lines.take_front(F.Where.Line)), IsHeading), 8);
  Entry.Neighbours = digestOf(firstCode(Before, Any) + "\n" +
                                  firstCode(Lines.slice(F.Where.Line), Any),
                              8);
  return Entry;
}

static std::string keyOf(const BaselineEntry &Entry, StringRef Path) {
  return llvm::join_items('\n', Entry.RuleId, Path, withoutSpaces(Entry.Code));
}

void setFingerprints(llvm::MutableArrayRef<Finding> Findings, StringRef Root,
                     Sources &Files) {
  StringMap<unsigned> Seen;
  for (Finding &F : Findings) {
    BaselineEntry Entry = BaselineEntry::of(F, Root, Files);
    std::string Key = keyOf(Entry, Entry.Path);
    F.Fingerprint = digestOf(Key + "\n" + std::to_string(Seen[Key]++), 32);
  }
}

static bool fromJSON(const json::Value &V, BaselineEntry &Entry,
                     json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("rule", Entry.RuleId) &&
         Fields.map("path", Entry.Path) && Fields.map("code", Entry.Code) &&
         Fields.map("heading", Entry.Heading) &&
         Fields.map("neighbours", Entry.Neighbours);
}

Expected<std::vector<BaselineEntry>> readBaseline(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path, "the baseline");
  if (!Text)
    return makeError(toString(Text.takeError()) +
                     "; --write-baseline makes one");
  auto Refuse = [&](Error Why) {
    return makeError("'" + displayPath(Path) +
                     "' is not a baseline that culint can read: " +
                     toString(std::move(Why)));
  };
  Expected<json::Value> Parsed = parseJson(*Text);
  if (!Parsed)
    return Refuse(Parsed.takeError());
  json::Path::Root Top("baseline");
  json::ObjectMapper Fields(*Parsed, Top);
  int64_t Version = 0;
  if (!Fields || !Fields.map("version", Version))
    return Refuse(Top.getError());
  if (Version != FormatVersion)
    return Refuse(makeError(
        formatv("it is of version {0}, and this culint reads only version {1}",
                Version, FormatVersion)));
  std::vector<BaselineEntry> Entries;
  if (!Fields.map("accepted", Entries))
    return Refuse(Top.getError());
  return Entries;
}

/// One line for each entry, so that changes to it read and merge well.
Error writeBaseline(StringRef Path, ArrayRef<BaselineEntry> Entries) {
  return writeFile(Path, [&](raw_ostream &OS) {
    OS << "{\n  \"version\": " << FormatVersion << ",\n  \"accepted\": [";
    llvm::ListSeparator Comma(",");
    for (const BaselineEntry &Entry : Entries) {
      OS << Comma << "\n    ";
      json::OStream J(OS);
      J.object([&] {
        J.attribute("path", Entry.Path);
        J.attribute("rule", Entry.RuleId);
        J.attribute("code", Entry.Code);
        J.attribute("heading", Entry.Heading);
        J.attribute("neighbours", Entry.Neighbours);
      });
    }
    OS << "\n  ]\n}\n";
  });
}

std::vector<bool> matchBaseline(ArrayRef<BaselineEntry> Found,
                                std::vector<BaselineEntry> &Accepted,
                                StringRef Root) {
  struct Likeness {
    bool Path, Heading, Neighbours;
  };
  // The closest matches go first, so that of two equal lines the new one is
  // left. Without its path, an entry is of a file that has moved.
  static constexpr Likeness Rounds[] = {
      {true, true, true},   {true, true, false}, {true, false, true},
      {true, false, false}, {false, true, true}, {false, true, false}};
  std::vector<bool> IsAccepted(Found.size());
  for (Likeness Same : Rounds) {
    auto KeyOf = [&](const BaselineEntry &Entry) {
      return keyOf(Entry, Same.Path ? Entry.Path : "") +
             (Same.Heading ? Entry.Heading : "") +
             (Same.Neighbours ? Entry.Neighbours : "");
    };
    StringMap<std::vector<size_t>> Waiting;
    for (size_t Index = Found.size(); Index-- != 0;)
      if (!IsAccepted[Index])
        Waiting[KeyOf(Found[Index])].push_back(Index);
    llvm::erase_if(Accepted, [&](const BaselineEntry &Entry) {
      std::vector<size_t> &Alike = Waiting[KeyOf(Entry)];
      if (Alike.empty() ||
          (!Same.Path && llvm::sys::path::is_relative(Entry.Path) &&
           llvm::sys::fs::exists(Root + "/" + Entry.Path)))
        return false;
      IsAccepted[Alike.back()] = true;
      Alike.pop_back();
      return true;
    });
  }
  return IsAccepted;
}

} // namespace culint
