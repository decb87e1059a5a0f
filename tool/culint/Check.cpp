#include "Commands.h"
#include "Confirm.h"
#include "Fix.h"
#include "Options.h"
#include "Reproduce.h"
#include "SetupPy.h"
#include "Shell/Script.h"
#include "Terminal.h"

#include "IR/Printer.h"
#include "Report/Report.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace culint {
namespace {

ExitStatus statusOf(const CheckResult &Result, bool AllowIncomplete) {
  bool Fails = llvm::any_of(Result.Findings, [&](const Finding &F) {
    return Result.FailsOn && F.Severity >= *Result.FailsOn;
  });
  Fails |= !Result.StaleNolints.empty() && Result.StaleLevel == Level::Error;
  if (!AllowIncomplete)
    for (const IncompleteUnit &Unit : Result.Incomplete)
      // What was lost of a unit makes a clean result unsure, but takes nothing
      // from a finding.
      if (!Unit.InPart || !Fails)
        return ExitStatus::CouldNotCheck;
  return Fails ? ExitStatus::Findings : ExitStatus::Clean;
}

Error writeReport(const CheckRequest &Request, const ReportFile &To,
                  const CheckResult &Result, const probe::Results &Probed) {
  if (Request.Fixes == FixMode::Diff && To.Path == "-")
    return Error::success();
  return writeFile(To.Path, [&](raw_ostream &OS) {
    bool IsForced =
        Request.Color == ColorMode::Always && &To == &Request.Reports.front();
    if (IsForced || To.Path != "-")
      OS.enable_colors(IsForced);
    switch (To.As) {
    case Format::Text:
      return writeText(OS, Result.Findings, Probed);
    case Format::Json:
      return writeJson(OS, Result, Probed);
    case Format::Sarif:
      return writeSarif(OS, Result, Probed, !Request.OmitsSuppressed);
    case Format::GitHub:
      return writeGitHub(OS, Result, Probed);
    case Format::GitLab:
      return writeGitLab(OS, Result, Probed);
    case Format::Html:
      return writeHtml(OS, Result, Probed, !Request.OmitsSuppressed);
    }
  });
}

void showCode(StringRef Wanted, const UnitFacts &Facts) {
  for (const View &Seen : Facts.Views)
    for (const Symbol &S : llvm::make_pointee_range(Seen.Symbols))
      if (!S.Code.empty() && S.Spelling.str().contains(Wanted)) {
        llvm::errs() << formatv("function {0} ({1}):\n",
                                printable(S.Spelling.str()), S.Key.str());
        print(llvm::errs(), *S.Code);
      }
}

/// As the build and the settings give them, but spelled for Clang.
void showFlags(const Project &P) {
  for (const Unit &U : P.Units) {
    std::vector<std::string> Words;
    if (!U.Standard.empty())
      Words.push_back("-std=" + U.Standard);
    for (GpuArch Arch : U.isCuda() ? U.Archs : std::vector<GpuArch>())
      Words.push_back(formatv("-arch=compute_{0}{1}", Arch.Number,
                              StringRef(&Arch.Suffix, Arch.Suffix != 0)));
    for (auto [IsSet, Flag] :
         {std::pair(U.Relocatable, "-rdc=true"), {U.DeviceDebug, "-G"}})
      if (IsSet)
        Words.emplace_back(Flag);
    llvm::append_range(Words, U.Flags);
    if (U.Cuda.Version != 0)
      Words.push_back("-isystem" + U.Cuda.IncludeDir);
    constexpr StringLiteral Languages[] = {"C", "C++", "CUDA"};
    writeRemark(
        llvm::errs(), "note",
        formatv("'{0}' is read as {1}{2}, with: {3}", displayPath(U.Source),
                Languages[static_cast<size_t>(U.Lang)],
                U.GccVersion.empty() ? "" : " under GCC " + U.GccVersion,
                joinForShell(Words))
            .str());
  }
}

Error writeBaseline(const std::string &Path, CheckResult &Result) {
  size_t Count = llvm::count_if(Result.Suppressed,
                                std::not_fn(&SuppressedFinding::IsInSource));
  Result.Notes.push_back("wrote " + countOf(Count, "finding") +
                         " to the baseline '" + Path + "'");
  return writeFile(Path, [&](raw_ostream &OS) { OS << Result.NewBaseline; });
}

} // namespace

Expected<ExitStatus> runCheck(ArrayRef<const char *> Arguments, Verb Does) {
  Expected<CheckRequest> Request = parseCheckArguments(Arguments, Does);
  if (!Request)
    return Request.takeError();
  if (Request->WantsHelp) {
    (Does == Verb::SetupPy     ? printSetupHelp
     : Does == Verb::Reproduce ? printReproduceHelp
                               : printHelp)(llvm::outs());
    return ExitStatus::Clean;
  }
  chooseColors(Request->Color);
  // Before the run, which may take minutes.
  for (const ReportFile &To : Request->Reports)
    if (Error E = checkWritable(To.Path))
      return E;
  if (Request->Reproduce)
    if (Error E = checkFolderIsNew(*Request->Reproduce))
      return E;
  if (Request->Setup)
    if (Error E = recordSetup(*Request->Setup, Request->Input))
      return E;
  double ReadingBuild = 0;
  Expected<Project> P = [&] {
    CpuTimer Timer(ReadingBuild);
    ResourceBudget Limit =
        BuildLimits(Request->Options).budgetFor("reading the build");
    return loadProject(Request->Input);
  }();
  if (!P)
    return P.takeError();

  Request->Options.Build = Request->Input;
  if (Request->IsVerbose)
    Request->Options.OnPlan = showFlags;
  // With the settings' flags.
  Project Planned;
  if (Request->Reproduce)
    Request->Options.OnPlan = [&](const Project &Own) { Planned = Own; };
  if (!Request->PrintedFunctions.empty())
    Request->Options.OnFacts =
        std::bind_front(showCode, Request->PrintedFunctions);
  auto CheckWith = [&](const StringMap<std::string> &Overlays) {
    ProgressMeter Meter;
    Request->Options.OnProgress =
        std::bind_front(&ProgressMeter::update, &Meter);
    Request->Options.Overlays = Overlays;
    Expected<CheckResult> Checked = checkProject(*P, Request->Options);
    Meter.finish();
    Request->Options.OnPlan = nullptr;
    Request->Options.OnFacts = nullptr;
    return Checked;
  };
  Expected<CheckResult> Checked = CheckWith({});
  if (!Checked)
    return Checked.takeError();
  CheckResult &Result = *Checked;
  Result.Spent.ReadingBuild = ReadingBuild;
  if (Request->ShowsTimings)
    writeTimings(llvm::errs(), Result.Spent);
  if (std::optional<Shard> Part = Request->Options.Part) {
    llvm::errs() << formatv("culint: shard {0}/{1} has analysed {2} of {3} "
                            "into the cache; a run without --shard reports\n",
                            Part->Number, Part->Count, Result.UnitCount,
                            countOf(P->Units.size(), "unit"));
    return ExitStatus::Clean;
  }

  if (Request->Reproduce) {
    writeSummary(llvm::errs(), Result);
    return reproduce(*Request->Reproduce, Planned, std::move(Result));
  }
  if (Request->Fixes != FixMode::None)
    if (Error E = fix(*Request, Result, CheckWith))
      return E;

  // The findings are reported even if the probes cannot be run.
  probe::Results Probed;
  std::string WhyNotProbed;
  if (Request->Confirms)
    if (Error E = confirm(*Request, Result).moveInto(Probed))
      WhyNotProbed = toString(std::move(E));
  for (const ReportFile &To : Request->Reports)
    if (Error E = writeReport(*Request, To, Result, Probed))
      return E;
  // Last of all, so that a run which fails on the way leaves the old one.
  if (Request->Options.WritesBaseline && WhyNotProbed.empty())
    if (Error E = writeBaseline(Request->Options.Baseline, Result))
      return E;
  if (Request->ShowsCoverage)
    writeCoverage(llvm::errs(), Result.Covered);
  writeSummary(llvm::errs(), Result);
  if (!WhyNotProbed.empty())
    return makeError("cannot confirm: " + WhyNotProbed);
  return statusOf(Result, Request->AllowIncomplete);
}

} // namespace culint
