#include "Probe/Findings.h"

#include "Probe/Record.h"
#include "Probe/Wording.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Json.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::probe {
namespace {

namespace json = llvm::json;

/// What \p Keys lead to from \p V, taking the first element of an array on the
/// way.
json::Value *lookUp(json::Value *V, ArrayRef<StringRef> Keys) {
  for (StringRef Key : Keys) {
    if (json::Array *List = V ? V->getAsArray() : nullptr)
      V = List->empty() ? nullptr : &List->front();
    json::Object *Fields = V ? V->getAsObject() : nullptr;
    V = Fields ? Fields->get(Key) : nullptr;
  }
  return V;
}

StringRef textAt(json::Value *V, ArrayRef<StringRef> Keys) {
  V = lookUp(V, Keys);
  return V ? V->getAsString().value_or("") : "";
}

json::Array *listAt(json::Value *V, StringRef Key) {
  V = lookUp(V, Key);
  return V ? V->getAsArray() : nullptr;
}

StringRef pairOf(json::Value *Finding) {
  return textAt(Finding, {"properties", PairProperty});
}

/// Without SARIF's escapes of braces and brackets.
std::string messageOf(json::Value *Finding) {
  std::string Plain;
  for (StringRef Rest = textAt(Finding, {"message", "text"}); !Rest.empty();
       Rest = Rest.drop_front()) {
    static constexpr StringLiteral Escapes[] = {"{{", "}}", "\\[", "\\]"};
    if (llvm::is_contained(Escapes, Rest.take_front(2)))
      Rest = Rest.drop_front();
    Plain += Rest.front();
  }
  return Plain;
}

std::string pathOf(StringRef Uri) {
  Uri.consume_front("file://");
  std::string Path;
  while (!Uri.empty()) {
    uint8_t Byte = Uri.front();
    bool IsEscape = Byte == '%' && Uri.size() >= 3 &&
                    llvm::tryGetHexFromNibbles(Uri[1], Uri[2], Byte);
    Path += static_cast<char>(Byte);
    Uri = Uri.drop_front(IsEscape ? 3 : 1);
  }
  return Path;
}

std::string placeOf(json::Value *Finding) {
  json::Value *Place = lookUp(Finding, {"locations", "physicalLocation"});
  std::string Text = pathOf(textAt(Place, {"artifactLocation", "uri"}));
  for (StringRef Key : {"startLine", "startColumn"})
    if (const json::Value *Number = lookUp(Place, {"region", Key}))
      Text += formatv(":{0}", *Number);
  return printable(Text);
}

} // namespace

json::Value verdictProperty(const PairResult &R, const Results &Seen) {
  return json::Object{{"verdict", nameOf(R.Is)},
                      {"message", printable(describeForFinding(R, Seen))},
                      {"hash", R.Hash},
                      {"gpu", Seen.On.Device},
                      {"toolkit", Seen.On.Tools}};
}

Expected<FindingsLog> FindingsLog::read(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path, "findings");
  if (!Text)
    return Text.takeError();
  auto NotALog = [&](const Twine &Why) {
    return makeError("'" + Path +
                     "' is not from 'culint check --format sarif': " + Why);
  };
  Expected<json::Value> Parsed = parseJson(*Text);
  if (!Parsed)
    return NotALog(toString(Parsed.takeError()));

  FindingsLog Read;
  Read.Log = std::make_unique<json::Value>(std::move(*Parsed));
  json::Array *Runs = listAt(Read.Log.get(), "runs");
  if (!Runs)
    return NotALog("it has no runs");
  bool HasOthers = false;
  for (json::Value &Run : *Runs)
    if (json::Array *List = listAt(&Run, "results"))
      for (json::Value &Finding : *List) {
        if (json::Array *Why = listAt(&Finding, "suppressions");
            Why && !Why->empty())
          continue;
        if (pairOf(&Finding).empty())
          HasOthers = true;
        else
          Read.Findings.push_back(&Finding);
      }
  if (HasOthers && Read.Findings.empty())
    return NotALog("no result names a probe");
  return Read;
}

std::vector<std::string> FindingsLog::pairNames() const {
  auto Names = llvm::map_range(
      Findings, [](json::Value *Finding) { return pairOf(Finding).str(); });
  return {Names.begin(), Names.end()};
}

void FindingsLog::attach(const Results &Seen, ArrayRef<Pair> Pairs) {
  llvm::erase_if(Findings, [&](json::Value *Finding) {
    const Pair *Own = llvm::find_if(Pairs, [&](const Pair &P) {
      return P.Reproduces
                 ? P.Reproduces->Fingerprint ==
                       textAt(Finding, {"partialFingerprints", FingerprintKind})
                 : P.Name == pairOf(Finding);
    });
    const PairResult *R = Own == Pairs.end() ? nullptr : Seen.find(Own->Name);
    if (json::Object *Properties =
            lookUp(Finding, {"properties"})->getAsObject();
        R && Properties)
      (*Properties)[VerdictProperty] = verdictProperty(*R, Seen);
    return !R;
  });
}

void FindingsLog::writeText(raw_ostream &OS) const {
  for (json::Value *Finding : Findings)
    OS << formatv(
        "\n{0}: {1} [{2}]\nprobe: {3}\n", placeOf(Finding),
        printable(StringRef(messageOf(Finding)).split('\n').first),
        printable(pairOf(Finding)),
        printable(textAt(Finding, {"properties", VerdictProperty, "message"})));
}

json::Array FindingsLog::findings() const {
  json::Array List;
  for (json::Value *Finding : Findings)
    List.push_back(json::Object{
        {"place", placeOf(Finding)},
        {"message", messageOf(Finding)},
        {"pair", pairOf(Finding)},
        {"verdict",
         textAt(Finding, {"properties", VerdictProperty, "verdict"})}});
  return List;
}

void FindingsLog::writeSarif(raw_ostream &OS) const {
  OS << formatv("{0:2}\n", *Log);
}

} // namespace culint::probe
