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
  Expected<std::string> Probes = probe::findProbes("");
  if (!Probes)
    return Probes.takeError();
  Expected<std::vector<probe::Pair>> Pairs = probe::loadPairs(
      *Probes, llvm::to_vector(llvm::map_range(Result.Findings, pairOf)));
  if (!Pairs)
    return Pairs.takeError();

  // The compiler and the flags in the project's commands are data, and may name
  // any program. Only the user's own toolkit is run.
  probe::RunOptions Options;
  if (!Request.Input.CudaPath.empty())
    Options.Tools.Nvcc = Request.Input.CudaPath + "/bin/nvcc";
  Options.Jobs = Request.Options.Jobs;
  Progress Meter;
  Options.OnProgress = std::bind_front(&Progress::update, &Meter);
  Expected<probe::Results> Seen = buildAndRun(*Pairs, Options);
  Meter.finish();
  if (Seen)
    llvm::append_values(Result.Notes, "probed " + tally(*Seen),
                        probe::WhatProbesShow.str());
  return Seen;
}

} // namespace culint
