#include "Report/HtmlData.h"

#include "Probe/Wording.h"
#include "Report/FixPreview.h"
#include "Report/RulePages.h"
#include "Support/Files.h"
#include "Support/Text.h"
#include "Support/Version.h"

#include "llvm/Support/Path.h"

#include <set>

namespace culint {
namespace {

namespace json = llvm::json;

/// The lines that are quoted on each side of a place.
constexpr uint32_t ContextLines = 2;

json::Array arrayOf(const auto &Items, const auto &Convert) {
  json::Array All;
  for (const auto &Each : Items)
    All.push_back(Convert(Each));
  return All;
}

/// A line that has no place in it, cut short if it is long.
std::string quote(StringRef Text) {
  MarkedLine Line{.Marked = Text.str()};
  Line.shorten();
  return printable(Line.Marked + Line.After);
}

json::Object toJson(const WitnessPicture::Access &Made) {
  json::Object Own{
      {"verb", Made.Verb.str()},
      {"index", Made.Index},
      {"offset", Made.Offset},
      {"length", Made.Length},
      {"axis", Made.Axis},
      {"isInLoop", Made.IsInLoop},
      {"peers", arrayOf(Made.Peers, [](const WitnessPicture::ThreadRun &Run) {
         return json::Object{{"first", Run.First},
                             {"count", Run.Count},
                             {"offset", Run.Offset},
                             {"step", Run.Step}};
       })}};
  if (Made.Where)
    Own["line"] = Made.Where.Line;
  if (Made.Spread)
    Own["layout"] = json::Object{{"start", Made.Spread->Start},
                                 {"threadStep", Made.Spread->ThreadStep},
                                 {"blockStep", Made.Spread->BlockStep}};
  return Own;
}

json::Object toJson(const WitnessPicture &Drawn) {
  constexpr StringLiteral Kinds[] = {"overrun", "uncovered", "race",
                                     "misaligned"};
  constexpr StringLiteral Spaces[] = {"buffer", "row", "size"};
  return json::Object{
      {"kind", Kinds[llvm::to_underlying(Drawn.Shows)]},
      {"space", Spaces[llvm::to_underlying(Drawn.In)]},
      {"buffer", printable(Drawn.Buffer.str())},
      {"isShared", Drawn.IsShared},
      {"extent", Drawn.Extent},
      {"grid", Drawn.Grid},
      {"block", Drawn.Block},
      {"triesBlock", Drawn.TriesBlock},
      {"accesses",
       arrayOf(Drawn.Accesses, [](const auto &Each) { return toJson(Each); })},
      {"axis", Drawn.Axis},
      {"share", Drawn.Share},
      {"alignment", Drawn.Alignment}};
}

json::Object toJson(const CoverageCount::Tally &Checks) {
  return json::Object{{"safe", Checks.Safe},
                      {"unknown", Checks.Unknown},
                      {"faulty", Checks.Faulty}};
}

class DataWriter {
public:
  DataWriter(raw_ostream &OS, const CheckResult &Result,
             const probe::Results &Probed)
      : J(OS), Result(Result), Probed(Probed) {}

  void write(bool WithSuppressed) {
    J.object([&] {
      J.attribute("version", version());
      J.attribute("project", printable(llvm::sys::path::filename(Result.Root)));
      J.attributeArray("findings", [&] { writeFindings(WithSuppressed); });
      J.attribute("hidden", hiddenCounts());
      J.attribute("rules", rules());
      J.attribute("unitCount", Result.UnitCount);
      J.attribute("incompleteUnits",
                  arrayOf(Result.Incomplete,
                          [&](const IncompleteUnit &U) { return unit(U); }));
      J.attribute("notes", arrayOf(Result.Notes, printable));
      J.attribute("staleNolints", steps(Result.StaleNolints));
      J.attribute("coverage", countsOf(Result.Covered));
      J.attribute("gaps", gaps());
      // Last, since each place above adds to it.
      J.attribute("files", files());
    });
  }

private:
  /// One at a time, since there may be very many.
  void writeFindings(bool WithSuppressed) {
    for (const Finding &F : Result.Findings)
      J.value(finding(F));
    if (!WithSuppressed)
      return;
    for (const SuppressedFinding &Each : Result.Suppressed) {
      json::Object Own = finding(Each.Found);
      Own["suppressed"] =
          json::Object{{"by", Each.IsInSource ? "nolint" : "baseline"},
                       {"reason", printable(Each.Reason)}};
      J.value(std::move(Own));
    }
  }

  json::Object finding(const Finding &F) {
    json::Object Own{{"rule", F.Of->Id},
                     {"level", levelName(F.Severity)},
                     {"message", printable(F.Message)},
                     {"fingerprint", F.Fingerprint},
                     {"place", quotedPlace(F.Where)},
                     {"steps", steps(F.Notes)},
                     {"help", arrayOf(F.Help, [](StringRef Help) {
                        return arrayOf(splitLines(Help), printable);
                      })}};
    if (F.AutoFix)
      Own["fix"] = fix(*F.AutoFix);
    if (F.Picture)
      Own["picture"] = toJson(*F.Picture);
    if (const probe::PairResult *R = Probed.find(pairOf(F)))
      Own["probe"] = printable(describeForFinding(*R, Probed));
    return Own;
  }

  json::Array steps(ArrayRef<Note> Notes) {
    return arrayOf(Notes, [&](const Note &N) {
      return json::Object{{"message", printable(N.Message)},
                          {"place", quotedPlace(N.Where)}};
    });
  }

  json::Object fix(const Fix &AutoFix) {
    auto Change = [&](const ChangedLines &Each) {
      return json::Object{{"place", place({Each.File, Each.Line})},
                          {"removed", arrayOf(Each.Removed, quote)},
                          {"added", arrayOf(Each.Added, quote)}};
    };
    return json::Object{
        {"title", printable(AutoFix.Title)},
        {"isSafe", AutoFix.IsSafe},
        {"changes", arrayOf(previewFix(AutoFix, Sources), Change)}};
  }

  json::Object hiddenCounts() const {
    size_t InSource = llvm::count_if(
        Result.Suppressed, [](const auto &Each) { return Each.IsInSource; });
    return json::Object{{"nolint", InSource},
                        {"baseline", Result.Suppressed.size() - InSource},
                        {"excluded", Result.ExcludedCount},
                        {"elsewhere", Result.ElsewhereCount}};
  }

  json::Array rules() const {
    return arrayOf(allRules(), [&](const Rule *R) {
      json::Object Own{{"id", R->Id},
                       {"summary", R->Summary},
                       {"rationale", ruleRationale(*R)},
                       {"hasRun", llvm::is_contained(Result.Rules, R)}};
      for (const auto &[Id, Checks] : Result.Covered.Rules)
        if (Id.str() == R->Id)
          Own["checks"] = toJson(Checks);
      return Own;
    });
  }

  json::Object unit(const IncompleteUnit &U) {
    return json::Object{{"path", pathOf(U.Source)},
                        {"isInPart", U.InPart},
                        {"reason", printable(U.Reason)},
                        {"place", quotedPlace(U.Where)},
                        {"lostFunctions", arrayOf(U.LostFunctions, printable)}};
  }

  json::Array gaps() {
    return arrayOf(Result.Covered.Gaps, [&](const CoverageCount::Gap &Each) {
      return json::Object{{"count", Each.Count},
                          {"message", printable(describe(Each.Why))},
                          {"advice", adviceOn(Each.Why)},
                          {"place", place(Each.Why.Where)}};
    });
  }

  json::Array files() {
    return arrayOf(Files, [&](const QuotedFile &Each) {
      json::Object Lines;
      for (uint32_t Number : Each.Lines)
        Lines[std::to_string(Number)] =
            quote(Sources.linesOf(Each.Path)[Number - 1]);
      return json::Object{{"path", pathOf(Each.Path.str())},
                          {"lines", std::move(Lines)}};
    });
  }

  json::Value place(const Location &Where) {
    if (!Where.File)
      return nullptr;
    auto [It, IsNew] = Indices.try_emplace(Where.File, Files.size());
    if (IsNew)
      Files.push_back({Where.File});
    return json::Object{
        {"file", It->second}, {"line", Where.Line}, {"column", Where.Column}};
  }

  /// Also keeps the lines around \p Where.
  json::Value quotedPlace(const Location &Where) {
    json::Value Own = place(Where);
    if (!Where.File || !Where)
      return Own;
    size_t Last = std::min<size_t>(Where.Line + ContextLines,
                                   Sources.linesOf(Where.File).size());
    for (uint32_t Line = std::max(Where.Line, ContextLines + 1) - ContextLines;
         Line <= Last; ++Line)
      Files[Indices[Where.File]].Lines.insert(Line);
    if (std::optional<MarkedLine> Line = Sources.lineAt(Where)) {
      Line->shorten();
      (*Own.getAsObject())["marked"] =
          json::Array{printable(Line->Before), printable(Line->Marked),
                      printable(Line->After)};
    }
    return Own;
  }

  std::string pathOf(StringRef Path) const {
    return printable(relativePath(Path, Result.Root));
  }

  struct QuotedFile {
    Name Path;
    std::set<uint32_t> Lines;
  };

  json::OStream J;
  const CheckResult &Result;
  const probe::Results &Probed;
  SourceLines Sources;
  std::vector<QuotedFile> Files;
  DenseMap<Name, size_t> Indices;
};

} // namespace

void writeHtmlData(raw_ostream &OS, const CheckResult &Result,
                   const probe::Results &Probed, bool WithSuppressed) {
  DataWriter(OS, Result, Probed).write(WithSuppressed);
}

} // namespace culint
