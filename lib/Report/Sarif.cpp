#include "Probe/Findings.h"
#include "Report/Report.h"
#include "Report/RulePages.h"
#include "Report/SourceLines.h"
#include "Support/Files.h"
#include "Support/Text.h"
#include "Support/Version.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

namespace culint {
namespace {

namespace json = llvm::json;

constexpr StringLiteral BaseId = "SRCROOT";
constexpr StringLiteral Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";

size_t utf16Length(StringRef Text) {
  SmallVector<llvm::UTF16> Units;
  llvm::convertUTF8ToUTF16String(validUtf8(Text), Units);
  return Units.size();
}

std::string percentEncoded(StringRef Path) {
  std::string Uri;
  for (char C : Path)
    if (llvm::isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + llvm::toHex(StringRef(&C, 1));
  return Uri;
}

/// In a SARIF message a single brace starts a placeholder, and `[a](b)` is a
/// link.
json::Object message(StringRef Text) {
  bool LooksLikeLink = Text.contains("](");
  std::string Escaped;
  for (char C : validUtf8(Text)) {
    if (LooksLikeLink && (C == '[' || C == ']'))
      Escaped += '\\';
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return json::Object{{"text", std::move(Escaped)}};
}

json::Object describeRule(const Rule &R) {
  return json::Object{
      {"id", R.Id},
      {"shortDescription", json::Object{{"text", R.Summary}}},
      {"fullDescription", json::Object{{"text", (R.Summary + ".").str()}}},
      {"properties",
       json::Object{{"tags", json::Array{"correctness", "cuda"}}}},
      {"help", json::Object{{"text", rulePage(R)}, {"markdown", rulePage(R)}}},
      {"defaultConfiguration", json::Object{{"level", levelName(R.Severity)},
                                            {"enabled", R.OnByDefault}}}};
}

/// The current folder, unless that is beside the findings, as a build's is.
std::string baseFolder(const CheckResult &Result) {
  std::string Here = currentDirectory();
  bool NeedsRoot = false;
  auto See = [&](StringRef Path) {
    NeedsRoot |= !isUnder(Path, Here) && !Result.Root.empty() &&
                 !Path.empty() && isUnder(Path, Result.Root);
  };
  for (const Finding &F : Result.Findings)
    See(F.Where.File.str());
  for (const SuppressedFinding &S : Result.Suppressed)
    See(S.Found.Where.File.str());
  for (const IncompleteUnit &U : Result.Incomplete)
    See(U.Source);
  for (const Note &Stale : Result.StaleNolints)
    See(Stale.Where.File.str());
  return StringRef(NeedsRoot ? Result.Root : Here).rtrim('/').str() + "/";
}

class SarifWriter {
public:
  SarifWriter(raw_ostream &OS, const CheckResult &Result,
              const probe::Results &Probed, bool WithSuppressed)
      : J(OS, /*IndentSize=*/2), Result(Result), Probed(Probed),
        WithSuppressed(WithSuppressed), Base(baseFolder(Result)) {}

  void writeLog() {
    J.object([&] {
      J.attribute("$schema", Schema);
      J.attribute("version", "2.1.0");
      J.attributeArray("runs", [&] { J.object([&] { writeRun(); }); });
    });
  }

private:
  void writeRun() {
    J.attributeObject("tool", [&] {
      J.attributeObject("driver", [&] {
        J.attribute("name", "culint");
        J.attribute("version", version());
        J.attributeArray("rules", [&] {
          for (const Rule *R : Result.Rules)
            J.value(describeRule(*R));
        });
      });
    });
    J.attribute("columnKind", "utf16CodeUnits");
    J.attributeObject("originalUriBaseIds", [&] {
      J.attribute(BaseId,
                  json::Object{{"uri", "file://" + percentEncoded(Base)}});
    });
    J.attributeArray("invocations",
                     [&] { J.object([&] { writeInvocation(); }); });
    J.attribute("properties",
                json::Object{{"coverage", countsOf(Result.Covered)}});
    J.attributeArray("results", [&] {
      for (const Finding &F : Result.Findings)
        J.object([&] {
          writeResult(F);
          // If one result has the list, all must.
          if (WithSuppressed && !Result.Suppressed.empty())
            J.attribute("suppressions", json::Array());
        });
      if (WithSuppressed)
        for (const SuppressedFinding &Each : Result.Suppressed)
          J.object([&] { writeSuppressed(Each); });
    });
  }

  void writeInvocation() {
    J.attribute("executionSuccessful",
                llvm::all_of(Result.Incomplete,
                             [](const IncompleteUnit &U) { return U.InPart; }));
    J.attributeArray("toolExecutionNotifications", [&] {
      for (const std::string &Note : Result.Notes)
        J.value(json::Object{{"level", "note"}, {"message", message(Note)}});
      for (const IncompleteUnit &U : Result.Incomplete)
        J.value(json::Object{
            {"level", U.InPart ? "warning" : "error"},
            {"message", message(describe(U))},
            {"locations", json::Array{location(
                              U.Where ? U.Where : Location{Name(U.Source)})}}});
      for (const Note &Stale : Result.StaleNolints)
        J.value(
            json::Object{{"level", levelName(Result.StaleLevel)},
                         {"message", message(Stale.Message)},
                         {"locations", json::Array{location(Stale.Where)}}});
    });
  }

  void writeSuppressed(const SuppressedFinding &S) {
    writeResult(S.Found);
    json::Object How{{"kind", S.IsInSource ? "inSource" : "external"}};
    if (!S.Reason.empty() || !S.IsInSource)
      How["justification"] =
          S.IsInSource ? validUtf8(S.Reason) : "in the baseline";
    J.attribute("suppressions", json::Array{std::move(How)});
  }

  void writeResult(const Finding &F) {
    // A note with no place cannot be a location, so it joins the message.
    std::string Text = F.Message;
    SmallVector<Note> Steps;
    for (const Note &N : F.Notes)
      if (N.Where.File)
        Steps.push_back(N);
      else
        Text += "\nnote: " + N.Message;
    for (const std::string &Help : F.Help)
      Text += "\nhelp: " + Help;

    J.attribute("ruleId", F.Of->Id);
    if (auto It = llvm::find(Result.Rules, F.Of); It != Result.Rules.end())
      J.attribute("ruleIndex", It - Result.Rules.begin());
    J.attribute("level", levelName(F.Severity));
    J.attribute("message", message(Text));
    J.attributeArray("locations", [&] {
      if (F.Where.File)
        J.value(location(F.Where));
    });
    if (!Steps.empty())
      writeSteps({F.Where, F.Message}, Steps);
    J.attribute("partialFingerprints",
                json::Object{{probe::FingerprintKind, F.Fingerprint}});
    if (F.AutoFix && !F.AutoFix->Edits.empty())
      J.attribute("fixes", json::Array{fix(*F.AutoFix)});
    json::Object Properties{{probe::PairProperty, pairOf(F)}};
    if (const probe::PairResult *R = Probed.find(pairOf(F)))
      Properties[probe::VerdictProperty] = verdictProperty(*R, Probed);
    J.attribute("properties", std::move(Properties));
  }

  void writeSteps(const Note &First, ArrayRef<Note> Steps) {
    json::Array Related;
    json::Array Flow;
    if (First.Where.File)
      Flow.push_back(json::Object{{"location", step(First)}});
    for (const Note &N : Steps) {
      Flow.push_back(json::Object{{"location", step(N)}});
      // The id keeps two equal steps distinct, as the schema demands.
      json::Object Numbered = step(N);
      Numbered["id"] = Related.size() + 1;
      Related.push_back(std::move(Numbered));
    }
    J.attribute("relatedLocations", std::move(Related));
    json::Object Thread{{"locations", std::move(Flow)}};
    J.attribute("codeFlows",
                json::Array{json::Object{
                    {"threadFlows", json::Array{std::move(Thread)}}}});
  }

  json::Object fix(const Fix &AutoFix) {
    llvm::MapVector<Name, json::Array> ByFile;
    for (const Edit &E : AutoFix.Edits)
      ByFile[E.File].push_back(json::Object{
          {"deletedRegion",
           json::Object{{"startLine", E.Begin.Line},
                        {"startColumn", column(E.File, E.Begin)},
                        {"endLine", E.End.Line},
                        {"endColumn", column(E.File, E.End)}}},
          {"insertedContent", json::Object{{"text", validUtf8(E.Text)}}}});
    json::Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(
          json::Object{{"artifactLocation", artifact(File.str())},
                       {"replacements", std::move(Replacements)}});
    return json::Object{{"description", message(AutoFix.Title)},
                        {"artifactChanges", std::move(Changes)},
                        {"properties", json::Object{{"safe", AutoFix.IsSafe}}}};
  }

  size_t column(Name File, Position At) {
    std::optional<MarkedLine> Line = Sources.lineAt({File, At.Line, 1});
    return Line
               ? utf16Length(StringRef(Line->After).take_front(At.Column - 1)) +
                     1
               : At.Column;
  }

  json::Object step(const Note &N) {
    json::Object Step = location(N.Where);
    Step["message"] = message(N.Message);
    return Step;
  }

  json::Object location(const Location &Where) {
    json::Object Physical{{"artifactLocation", artifact(Where.File.str())}};
    if (Where)
      Physical["region"] = region(Where);
    return json::Object{{"physicalLocation", std::move(Physical)}};
  }

  json::Object artifact(StringRef Path) const {
    if (Path.consume_front(Base))
      return json::Object{{"uri", percentEncoded(Path)}, {"uriBaseId", BaseId}};
    return json::Object{{"uri", "file://" + percentEncoded(Path)}};
  }

  /// Without the line's text, its bytes cannot be turned into columns.
  json::Object region(const Location &Where) {
    json::Object Region{{"startLine", Where.Line}};
    if (std::optional<MarkedLine> Line = Sources.lineAt(Where)) {
      size_t Start = utf16Length(Line->Before) + 1;
      Region["startColumn"] = Start;
      Region["endColumn"] = Start + utf16Length(Line->Marked);
    }
    return Region;
  }

  json::OStream J;
  const CheckResult &Result;
  const probe::Results &Probed;
  bool WithSuppressed;
  SourceLines Sources;
  /// With a slash at its end.
  std::string Base;
};

} // namespace

void writeSarif(raw_ostream &OS, const CheckResult &Result,
                const probe::Results &Probed, bool WithSuppressed) {
  SarifWriter(OS, Result, Probed, WithSuppressed).writeLog();
  OS << '\n';
}

} // namespace culint
