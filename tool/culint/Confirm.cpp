#include "Confirm.h"
#include "Terminal.h"

#include "Probe/Findings.h"
#include "Probe/Runner.h"
#include "Probe/Wording.h"
#include "Report/Report.h"

namespace culint {

Expected<probe::Results> confirm(const CheckRequest &Request,
                                 CheckResult &Result) {
  if (Result.Findings.empty())
    return probe::Results();
  ProgressMeter Meter;
  Expected<probe::Results> Seen = probe::confirmPatterns(
      llvm::to_vector(llvm::map_range(Result.Findings, pairOf)),
      Request.Input.CudaPath,
      {.Jobs = Request.Options.Jobs,
       .OnProgress = [&](size_t Done, size_t Total, StringRef Pair) {
         Meter.update({.Done = Done, .Total = Total, .Subject = Pair});
       }});
  Meter.finish();
  if (Seen)
    llvm::append_values(Result.Notes, "probed " + tally(*Seen),
                        probe::WhatProbesShow.str());
  return Seen;
}

} // namespace culint
