#include "Report/Report.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace culint {
namespace {

std::string countFindings(ArrayRef<Finding> Findings) {
  if (Findings.empty())
    return "no findings";
  size_t Errors = llvm::count_if(
      Findings, [](const Finding &F) { return F.Severity == Level::Error; });
  std::vector<std::string> Counts;
  if (Errors != 0)
    Counts.push_back(countOf(Errors, "error"));
  if (Errors != Findings.size())
    Counts.push_back(countOf(Findings.size() - Errors, "warning"));
  return listOf(Counts);
}

/// What was found and is not reported, in brackets.
std::string countHidden(const CheckResult &Result) {
  size_t InSource = llvm::count_if(
      Result.Suppressed, [](const auto &Each) { return Each.IsInSource; });
  const std::pair<size_t, StringRef> Kinds[] = {
      {InSource, "suppressed by NOLINT"},
      {Result.Suppressed.size() - InSource, "in the baseline"},
      {Result.ExcludedCount, "in excluded paths"},
      {Result.ElsewhereCount, "elsewhere in the project"}};
  std::string Text;
  for (auto [Count, Kind] : Kinds)
    if (Count != 0)
      Text += formatv("{0}{1} {2}", Text.empty() ? " (" : ", ", Count, Kind);
  return Text.empty() ? Text : Text + ")";
}

std::string countUnits(const CheckResult &Result) {
  if (Result.Incomplete.empty())
    return countOf(Result.UnitCount, "unit") + " analysed";
  size_t InPart = llvm::count_if(
      Result.Incomplete, [](const IncompleteUnit &U) { return U.InPart; });
  return formatv("{0} of {1} analysed in full, {2} in part, {3} not analysed",
                 Result.UnitCount - Result.Incomplete.size(),
                 countOf(Result.UnitCount, "unit"), InPart,
                 Result.Incomplete.size() - InPart);
}

/// Indented, so that no tool takes them for findings.
void writeDetails(raw_ostream &OS, StringRef Details) {
  // The name of a template's instance can fill a screen.
  constexpr size_t MaxLineBytes = 400;
  std::string Here = currentDirectory() + "/";
  for (StringRef Line : splitLines(Details.rtrim())) {
    std::string Text = Line.str();
    if (size_t At = Text.find(Here);
        At != std::string::npos && Here.size() > 2 && !Line.starts_with(" "))
      Text.erase(At, Here.size());
    if (!Text.empty())
      OS << "  | " << printable(Text.substr(0, MaxLineBytes))
         << (Text.size() > MaxLineBytes ? "...\n" : "\n");
  }
}

} // namespace

std::string describe(const IncompleteUnit &Unit) {
  std::string Text = "'" + displayPath(Unit.Source) + "' was ";
  Text += Unit.InPart ? "analysed in part: " : "not analysed: ";
  if (Unit.Where.File)
    Text += describe(Unit.Where) + ": ";
  Text += Unit.Reason;
  std::vector<std::string> Lost;
  for (const std::string &Function : Unit.LostFunctions)
    Lost.push_back("'" + Function + "'");
  if (!Lost.empty())
    Text += " (lost " + listOf(Lost) + ")";
  return Text;
}

void writeSummary(raw_ostream &OS, const CheckResult &Result) {
  if (std::string Covered = summarise(Result.Covered); !Covered.empty())
    writeRemark(OS, "coverage", Covered);
  for (const std::string &Note : Result.Notes)
    writeRemark(OS, "note", Note);
  DenseSet<std::pair<Name, uint32_t>> Shown;
  for (const IncompleteUnit &Unit : Result.Incomplete) {
    writeRemark(OS, Unit.InPart ? "warning" : "error", describe(Unit));
    // One error in a header may stop every unit.
    if (Shown.insert({Unit.Where.File, Unit.Where.Line}).second)
      writeDetails(OS, Unit.Details);
  }
  for (const Note &Stale : Result.StaleNolints)
    writeRemark(OS, levelName(Result.StaleLevel),
                describe(Stale.Where) + ": " + Stale.Message);
  OS << "culint: " << countFindings(Result.Findings) << countHidden(Result)
     << "; " << countUnits(Result) << '\n';
}

} // namespace culint
