#include "Probe/Findings.h"
#include "Report/Report.h"
#include "Support/Files.h"
#include "Support/Text.h"
#include "Support/Version.h"

#include "llvm/Support/JSON.h"

namespace culint {
namespace {

namespace json = llvm::json;

/// Raised when a member goes or changes its meaning, not when one is added.
constexpr unsigned FormatVersion = 1;

class JsonWriter {
public:
  JsonWriter(raw_ostream &OS, const CheckResult &Result,
             const probe::Results &Probed)
      : J(OS, /*IndentSize=*/2), Result(Result), Probed(Probed) {}

  void writeReport() {
    J.object([&] {
      J.attribute("version", FormatVersion);
      J.attribute("culintVersion", version());
      text("root", Result.Root);
      objects("findings", Result.Findings,
              [&](const Finding &F) { writeFinding(F); });
      objects("suppressed", Result.Suppressed, [&](const SuppressedFinding &S) {
        writeFinding(S.Found);
        J.attribute("suppressedBy", S.IsInSource ? "nolint" : "baseline");
        text("reason", S.Reason);
      });
      objects("staleNolints", Result.StaleNolints,
              [&](const Note &N) { writeNote(N); });
      J.attribute("unitCount", Result.UnitCount);
      objects("incompleteUnits", Result.Incomplete,
              [&](const IncompleteUnit &U) { writeUnit(U); });
      texts("notes", Result.Notes);
      J.attribute("coverage", countsOf(Result.Covered));
      objects("unknownBecause", Result.Covered.Gaps,
              [&](const CoverageCount::Gap &Each) {
                J.attribute("reason", idOf(Each.Why.Is));
                J.attribute("count", Each.Count);
                writeNote({Each.Why.Where, describe(Each.Why)});
              });
    });
  }

private:
  void writeFinding(const Finding &F) {
    J.attribute("rule", F.Of->Id);
    J.attribute("pattern", F.Pattern);
    J.attribute("level", levelName(F.Severity));
    writeNote({F.Where, F.Message});
    objects("steps", F.Notes, [&](const Note &N) { writeNote(N); });
    texts("help", F.Help);
    J.attribute("fingerprint", F.Fingerprint);
    if (F.AutoFix)
      J.attributeObject("fix", [&] { writeFix(*F.AutoFix); });
    else
      J.attribute("fix", nullptr);
    const probe::PairResult *R = Probed.find(pairOf(F));
    J.attribute("probe", R ? verdictProperty(*R, Probed) : nullptr);
  }

  void writeFix(const Fix &AutoFix) {
    text("title", AutoFix.Title);
    J.attribute("safe", AutoFix.IsSafe);
    objects("edits", AutoFix.Edits, [&](const Edit &E) {
      J.attributeObject("location",
                        [&] { writeRange(E.File, E.Begin, E.End); });
      text("text", E.Text);
    });
  }

  void writeUnit(const IncompleteUnit &U) {
    text("path", relativePath(U.Source, Result.Root));
    J.attribute("analysed", U.InPart ? "in-part" : "not-at-all");
    writeNote({U.Where, U.Reason});
    texts("lostFunctions", U.LostFunctions);
  }

  void writeNote(const Note &N) {
    text("message", N.Message);
    const Location &At = N.Where;
    if (!At.File)
      return J.attribute("location", nullptr);
    J.attributeObject("location", [&] {
      writeRange(At.File, {At.Line, At.Column},
                 {At.Line, uint32_t{At.Column} + At.Length});
    });
  }

  void writeRange(Name File, Position Begin, Position End) {
    text("path", relativePath(File.str(), Result.Root));
    J.attribute("line", Begin.Line);
    J.attribute("column", Begin.Column);
    J.attribute("endLine", End.Line);
    J.attribute("endColumn", End.Column);
  }

  void text(StringRef Key, StringRef Text) {
    J.attribute(Key, validUtf8(Text));
  }

  void texts(StringRef Key, ArrayRef<std::string> Items) {
    J.attribute(Key, json::Array(llvm::map_range(Items, validUtf8)));
  }

  void objects(StringRef Key, const auto &Items, const auto &Write) {
    J.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        J.object([&] { Write(Item); });
    });
  }

  json::OStream J;
  const CheckResult &Result;
  const probe::Results &Probed;
};

} // namespace

void writeJson(raw_ostream &OS, const CheckResult &Result,
               const probe::Results &Probed) {
  JsonWriter(OS, Result, Probed).writeReport();
  OS << '\n';
}

} // namespace culint
