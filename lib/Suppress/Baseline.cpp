#include "Suppress/Baseline.h"

#include "Support/Error.h"
#include "Support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace culint {

namespace json = llvm::json;

static constexpr int64_t FormatVersion = 2;

static bool fromJSON(const json::Value &V, Identity::Site &Site,
                     json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("path", Site.Path) &&
         Fields.map("function", Site.Function);
}

static bool fromJSON(const json::Value &V, Identity &Id, json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("rule", Id.RuleId) && fromJSON(V, Id.At, At) &&
         Fields.map("pattern", Id.Pattern) && Fields.map("code", Id.Code) &&
         Fields.map("neighbours", Id.Neighbours) &&
         Fields.mapOptional("origin", Id.Origin) &&
         Fields.mapOptional("via", Id.Via);
}

static bool fromJSON(const json::Value &V, PlaceEntry &Entry, json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("rule", Entry.RuleId) &&
         Fields.map("path", Entry.Path) && Fields.map("code", Entry.Code) &&
         Fields.map("heading", Entry.Heading) &&
         Fields.map("neighbours", Entry.Neighbours);
}

static void writeFields(json::OStream &J, const Identity::Site &Site) {
  J.attribute("path", Site.Path);
  J.attribute("function", Site.Function);
}

static void writeFields(json::OStream &J, const Identity &Id) {
  writeFields(J, Id.At);
  J.attribute("rule", Id.RuleId);
  J.attribute("pattern", Id.Pattern);
  J.attribute("code", Id.Code);
  J.attribute("neighbours", Id.Neighbours);
  if (!Id.Origin.empty())
    J.attribute("origin", Id.Origin);
  if (!Id.Via.empty())
    J.attributeArray("via", [&] {
      for (const Identity::Site &Site : Id.Via)
        J.object([&] { writeFields(J, Site); });
    });
}

static void writeFields(json::OStream &J, const PlaceEntry &Entry) {
  J.attribute("path", Entry.Path);
  J.attribute("rule", Entry.RuleId);
  J.attribute("code", Entry.Code);
  J.attribute("heading", Entry.Heading);
  J.attribute("neighbours", Entry.Neighbours);
}

Expected<Baseline> readBaseline(StringRef Path) {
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
  if (Version < 1 || Version > FormatVersion)
    return Refuse(makeError(
        formatv("it is of version {0}, and this culint reads versions 1 to {1}",
                Version, FormatVersion)));
  Baseline Accepted;
  if (Version == 1 ? !Fields.map("accepted", Accepted.Places)
                   : !Fields.map("accepted", Accepted.Causes) ||
                         !Fields.mapOptional("places", Accepted.Places))
    return Refuse(Top.getError());
  return Accepted;
}

/// One line for each entry, so that changes to it read and merge well.
std::string formatBaseline(const Baseline &Accepted) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  auto WriteList = [&](StringRef Key, const auto &Entries) {
    OS << ",\n  \"" << Key << "\": [";
    llvm::ListSeparator Comma(",");
    for (const auto &Entry : Entries) {
      json::OStream J(OS << Comma << "\n    ");
      J.object([&] { writeFields(J, Entry); });
    }
    OS << "\n  ]";
  };
  OS << "{\n  \"version\": " << FormatVersion;
  WriteList("accepted", Accepted.Causes);
  if (!Accepted.Places.empty())
    WriteList("places", Accepted.Places);
  OS << "\n}\n";
  return Text;
}

} // namespace culint
