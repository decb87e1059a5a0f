#include "Probe/Findings.h"
#include "Report/Report.h"
#include "Report/RulePages.h"
#include "Report/SourceLines.h"
#include "Support/Files.h"
#include "Support/Version.h"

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

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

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
      {"help", json::Object{{"text", rulePage(R)}, {"markdown", rulePage(R)}}},
      {"defaultConfiguration", json::Object{{"level", levelName(R.Severity)},
                                            {"enabled", R.OnByDefault}}}};
}

class SarifWriter {
public:
  SarifWriter(raw_ostream &OS, ArrayRef<const Rule *> Rules,
              const probe::Results &Probed)
      : J(OS, /*IndentSize=*/2), Rules(Rules), Probed(Probed) {}

  void writeLog(const CheckResult &Result) {
    J.object([&] {
      J.attribute("$schema", Schema);
      J.attribute("version", "2.1.0");
      J.attributeArray("runs", [&] { J.object([&] { writeRun(Result); }); });
    });
  }

private:
  void writeRun(const CheckResult &Result) {
    J.attributeObject("tool", [&] {
      J.attributeObject("driver", [&] {
        J.attribute("name", "culint");
        J.attribute("version", version());
        J.attributeArray("rules", [&] {
          for (const Rule *R : Rules)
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
                     [&] { J.object([&] { writeInvocation(Result); }); });
    J.attributeArray("results", [&] {
      for (const Finding &F : Result.Findings)
        J.object([&] { writeResult(F); });
    });
  }

  void writeInvocation(const CheckResult &Result) {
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
    });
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
    if (const auto *It = llvm::find(Rules, F.Of); It != Rules.end())
      J.attribute("ruleIndex", It - Rules.begin());
    J.attribute("level", levelName(F.Severity));
    J.attribute("message", message(Text));
    J.attributeArray("locations", [&] {
      if (F.Where.File)
        J.value(location(F.Where));
    });
    if (!Steps.empty())
      writeSteps({F.Where, F.Message}, Steps);
    json::Object Properties{{probe::PairProperty, pairOf(F)}};
    if (const probe::PairResult *R = Probed.find(pairOf(F)))
      Properties[probe::VerdictProperty] = verdictProperty(*R, Probed.On);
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
  ArrayRef<const Rule *> Rules;
  const probe::Results &Probed;
  SourceLines Sources;
  /// The current directory, with a slash at its end.
  std::string Base = StringRef(currentDirectory()).rtrim('/').str() + "/";
};

} // namespace

void writeSarif(raw_ostream &OS, const CheckResult &Result,
                ArrayRef<const Rule *> Rules, const probe::Results &Probed) {
  SarifWriter(OS, Rules, Probed).writeLog(Result);
  OS << '\n';
}

} // namespace culint
