#include "Commands.h"
#include "Confirm.h"
#include "Options.h"
#include "Terminal.h"

#include "Report/Report.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace culint {
namespace {

ExitStatus statusOf(const CheckResult &Result, bool AllowIncomplete) {
  if (!AllowIncomplete)
    for (const IncompleteUnit &Unit : Result.Incomplete)
      // What was lost of a unit makes a clean result unsure, but takes nothing
      // from a finding.
      if (!Unit.InPart || Result.Findings.empty())
        return ExitStatus::CouldNotCheck;
  return Result.Findings.empty() ? ExitStatus::Clean : ExitStatus::Findings;
}

Error writeReport(const CheckRequest &Request, const CheckResult &Result,
                  const probe::Results &Probed) {
  return writeFile(Request.Output, [&](raw_ostream &OS) {
    if (Request.Color == ColorMode::Always || Request.Output != "-")
      OS.enable_colors(Request.Color == ColorMode::Always);
    if (Request.ReportFormat == Format::Sarif)
      writeSarif(OS, Result, Request.Options.Rules, Probed);
    else
      writeText(OS, Result.Findings, Probed);
  });
}

} // namespace

Expected<ExitStatus> runCheck(ArrayRef<const char *> Arguments) {
  Expected<CheckRequest> Request = parseCheckArguments(Arguments);
  if (!Request)
    return Request.takeError();
  if (Request->WantsHelp) {
    printHelp(llvm::outs());
    return ExitStatus::Clean;
  }
  chooseColors(Request->Color);
  // Before the run, which may take minutes.
  if (Error E = checkWritable(Request->Output))
    return E;
  double ReadingBuild = 0;
  Expected<Project> P = (CpuTimer(ReadingBuild), loadProject(Request->Input));
  if (!P)
    return P.takeError();

  Progress Meter;
  Request->Options.OnProgress = std::bind_front(&Progress::update, &Meter);
  Expected<CheckResult> Checked = checkProject(*P, Request->Options);
  Meter.finish();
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

  // The findings are reported even if the probes cannot be run.
  probe::Results Probed;
  std::string WhyNotProbed;
  if (Request->Confirms)
    if (Error E = confirm(*Request, Result).moveInto(Probed))
      WhyNotProbed = toString(std::move(E));
  if (Error E = writeReport(*Request, Result, Probed))
    return E;
  writeSummary(llvm::errs(), Result);
  if (!WhyNotProbed.empty())
    return makeError("cannot confirm: " + WhyNotProbed);
  return statusOf(Result, Request->AllowIncomplete);
}

} // namespace culint
