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
  Progress Meter;
  Expected<probe::Results> Seen = probe::confirmPatterns(
      llvm::to_vector(llvm::map_range(Result.Findings, pairOf)),
      Request.Input.CudaPath,
      {.Jobs = Request.Options.Jobs,
       .OnProgress = std::bind_front(&Progress::update, &Meter)});
  Meter.finish();
  if (Seen)
    llvm::append_values(Result.Notes, "probed " + tally(*Seen),
                        probe::WhatProbesShow.str());
  return Seen;
}

} // namespace culint
